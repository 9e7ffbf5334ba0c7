package xfer.api.file;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A store that makes one whole object at a time, and cannot rename. A folder is only the common start of some objects' names. */
public interface ObjectStore extends Storage {
    /** The object of exactly this name. */
    Optional<Entry> object(String path) throws IOException;

    /** All objects below a folder, at any depth. */
    List<Entry> objects(String folder) throws IOException;

    /** Makes an object, unless there is one. Of several callers only one gets true. Each has to pass a text of its own. */
    boolean claim(String path, String text) throws IOException;

    /** Makes a staged file appear at its place. It may stay where it was too. */
    void publish(Entry staged, String path) throws IOException;

    /** Deletes those of the objects that exist. */
    void deleteAll(List<Entry> objects) throws IOException;
}
