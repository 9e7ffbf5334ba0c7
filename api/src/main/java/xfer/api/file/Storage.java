package xfer.api.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import xfer.api.XferException;

/** Files and folders. Renames are atomic, unless they are in an {@link ObjectStore}. Paths are absolute and use "/". */
public interface Storage {
    /** A file or a folder. The time of its last change is in the file system's own units. */
    record Entry(String path, boolean folder, long size, long modified) {
        public String name() {
            return Storage.name(path);
        }

        public boolean hidden() {
            return Storage.hidden(name());
        }
    }

    /** A file that is read at any position. */
    interface Input extends Closeable {
        /** A stream from the position on. Several may be open at once; closing one leaves the file open. */
        InputStream from(long position);

        /** The same for a stream that is read in turns with so many others, and that will most likely end after this length. */
        default InputStream from(long position, long length, int streams) {
            return from(position);
        }

        @Override
        default void close() throws IOException {}
    }

    /** The stream of a file that had better be given up than closed, if it is not complete. */
    interface Abortable {
        /** Does nothing once the stream is closed. */
        void abort();
    }

    /** A lock on a folder. */
    interface Lock extends Closeable {
        /** False if another run has judged this lock's holder dead, and taken the lock over. */
        default boolean held() throws IOException {
            return true;
        }
    }

    /** The absolute path that the user means, with links followed. */
    String resolve(String path) throws IOException;

    /** Folders on the path's file system that must never be replaced, nor may any that contains one. */
    List<String> precious(String near) throws IOException;

    Optional<Entry> find(String path) throws IOException;

    /** In order of name. */
    List<Entry> list(String folder) throws IOException;

    /** Makes a folder with the permissions, the access lists and the group of another. Returns whether it got all those, and the owner. */
    boolean makeFolderLike(String path, String model) throws IOException;

    void makeFolders(String path) throws IOException;

    /** Closing the stream puts the file on disk. An object store may take until the next {@link #sync}. */
    OutputStream create(String path) throws IOException;

    /** A file that need not outlast a crash. */
    default OutputStream createScratch(String path) throws IOException {
        return create(path);
    }

    InputStream open(String path) throws IOException;

    Input openAnywhere(String path) throws IOException;

    /** Atomic. It replaces a file, but never a folder that holds anything. */
    void rename(String from, String to) throws IOException;

    /** Puts the folder's list of names on disk, and waits for the files below it that are closed but still on their way. */
    void sync(String folder) throws IOException;

    /** Deletes a file or a tree, if it exists, without following links. */
    void delete(String path) throws IOException;

    void deleteIfEmpty(String folder) throws IOException;

    /**
     * Makes the folder and locks it against other processes, until the lock is closed or this process dies.
     * Closing removes the folder, and parents made for it, if they are empty.
     *
     * @param busy makes the error from a description of the lock's holder
     */
    Lock lock(String folder, Function<String, XferException> busy) throws IOException;

    /**
     * From now on a folder of an object store is reached with these settings, such as keys, before all others. They are asked for at each call,
     * and so may be renewed.
     */
    default void grant(String folder, Supplier<Map<String, String>> settings) {}

    /** The object store that holds the path, if one does. */
    default Optional<ObjectStore> objectStore(String path) {
        return Optional.empty();
    }

    default boolean exists(String path) throws IOException {
        return find(path).isPresent();
    }

    default String readText(String path) throws IOException {
        try (InputStream in = open(path)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    default void writeText(String path, String text) throws IOException {
        try (OutputStream out = create(path)) {
            out.write(text.getBytes(UTF_8));
        }
    }

    /** Whether a name is that of a hidden file, which by the convention of data lakes holds no data. */
    static boolean hidden(String name) {
        return name.startsWith(".") || name.startsWith("_");
    }

    static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** Empty for the name of a stream, which is in no folder. */
    static String parent(String path) {
        String parent = path.substring(0, path.lastIndexOf('/') + 1);
        boolean root = parent.matches("([\\w+.-]+:(//[^/]*)?)?/");
        return !root && !parent.isEmpty() ? parent.substring(0, parent.length() - 1) : parent;
    }

    static String child(String folder, String name) {
        return folder.endsWith("/") ? folder + name : folder + "/" + name;
    }
}
