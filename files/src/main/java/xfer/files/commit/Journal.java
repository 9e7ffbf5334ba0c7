package xfer.files.commit;

import static java.util.stream.Collectors.toSet;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import xfer.api.file.Manifest;
import xfer.api.file.Storage;

/**
 * A commit to an object store that is under way, or was when its run died. It is written before the first new file appears and removed
 * once the last old one has gone, so that readers know which files to pass over, and the next run what to finish or undo.
 *
 * @param number of the manifest whose making is the commit
 * @param staging the run's staging folder, from the target on
 * @param coming the files that appear before the commit, under names that were free
 * @param leaving those that go after it
 * @param hidden those that appear after it, perhaps in the place of older ones
 * @param succeeds whether the mark of success is written last
 */
public record Journal(
        int version,
        String run,
        long number,
        String staging,
        List<String> coming,
        List<String> leaving,
        List<String> hidden,
        boolean succeeds) {
    static final int VERSION = 1;
    private static final String PREFIX = "journal-";

    /** Those of a folder. */
    static List<Journal> all(Storage storage, String folder) throws IOException {
        List<Journal> journals = new ArrayList<>();
        for (Storage.Entry file : storage.list(Storage.child(folder, Manifest.FOLDER))) {
            try {
                if (file.name().startsWith(PREFIX)) {
                    journals.add(Manifests.parse(Journal.class, file.path(), storage.readText(file.path()), VERSION));
                }
            } catch (NoSuchFileException | FileNotFoundException settledMeanwhile) {
                // its files are as the manifest says
            }
        }
        return journals;
    }

    /** The files that a folder holds only because a commit is not settled. */
    static Set<String> surplus(Storage storage, String folder, @Nullable Manifest latest) throws IOException {
        return all(storage, folder).stream()
                .flatMap(journal -> journal.surplus(latest).stream())
                .collect(toSet());
    }

    List<String> surplus(@Nullable Manifest latest) {
        Set<String> listed = latest == null ? Set.of() : Manifest.Part.names(latest.files());
        return (committed(latest) ? leaving : coming)
                .stream()
                        .filter(name -> !listed.contains(name) && !name.equals(Target.SUCCESS))
                        .toList();
    }

    boolean committed(@Nullable Manifest latest) {
        return latest != null && run.equals(latest.run());
    }

    String path(String folder) {
        return Storage.child(folder, Manifest.FOLDER + "/" + PREFIX + run + ".json");
    }
}
