package xfer.engine;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import xfer.core.XferException;
import xfer.core.file.Manifest;
import xfer.core.file.Mark;
import xfer.core.file.Storage;

/** Finds the mark from which an incremental import goes on. */
final class Marks {
    private static final Comparator<Mark> PROGRESS = Comparator.comparing(
                    (Mark mark) -> mark.value() == null ? null : new BigDecimal(mark.value()),
                    Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(Mark::run);

    private Marks() {}

    /**
     * The furthest that the folder or the saved job knows of.
     *
     * @param valueGiven whether the user has said where to start, so that nothing needs to be refused
     */
    static @Nullable Mark latest(
            Engine engine,
            Mark.Scope scope,
            @Nullable String folder,
            ImportRequest.Memory memory,
            Input input,
            boolean valueGiven)
            throws IOException {
        Storage storage = engine.storage();
        Mark.Scope stored = scope.digested();
        if (folder == null && memory.equals(ImportRequest.Memory.NONE) && !valueGiven) {
            engine.run()
                    .note(
                            "This store keeps no mark. To go on from here, pass the last value, or save the command as a job.");
        }
        List<Mark> marks = new ArrayList<>(memory.marks());
        if (folder != null) {
            Manifest.read(storage, folder).map(Manifest::mark).ifPresent(marks::add);
        }
        for (ImportRequest.Placement placement : memory.unsettled()) {
            Manifest.read(storage, storage.resolve(placement.path(input.name())))
                    .map(Manifest::mark)
                    .filter(mark -> mark.scope().equals(stored))
                    .ifPresent(marks::add);
        }
        Optional<Mark> latest =
                marks.stream().filter(mark -> mark.scope().equals(stored)).max(PROGRESS);
        if (latest.isPresent() || valueGiven) {
            return latest.orElse(null);
        }
        // A job that covers all tables has a mark for each, and a new table has none.
        Optional<Mark> other = marks.stream()
                .filter(mark -> !memory.marks().contains(mark) || memory.marks().size() == 1)
                .findFirst();
        if (other.isPresent()) {
            throw XferException.failed(
                    "The stored mark is for " + describe(other.get().scope()) + ", not for " + describe(scope)
                            + ". Say where to start with --last-value.");
        }
        return null;
    }

    /** Whether xfer wrote the folder's rows with no mark, so that a job's says nothing about them. */
    static boolean unmarked(Engine engine, @Nullable String folder) throws IOException {
        return folder != null
                && Manifest.read(engine.storage(), folder)
                        .filter(manifest -> manifest.mark() == null && manifest.rows() > 0)
                        .isPresent();
    }

    private static String describe(Mark.Scope scope) {
        return (scope.source() + (scope.filter().isEmpty() ? "" : " where " + scope.filter()) + " ("
                        + scope.mode().name().toLowerCase(Locale.ROOT) + " by " + scope.column() + ")")
                .replaceAll("sha256:(\\p{XDigit}{8})\\p{XDigit}*", "[SQL with the hash $1]")
                .replaceAll("\\s+", " ");
    }
}
