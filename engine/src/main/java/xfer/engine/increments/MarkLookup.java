package xfer.engine.increments;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.file.Mark;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Contents;
import xfer.engine.pipeline.Engine;
import xfer.engine.schemas.Placement;
import xfer.engine.schemas.Relation;
import xfer.values.text.Secrets;

/** Finds the mark from which an incremental import goes on. */
final class MarkLookup {
    private static final Comparator<Mark> PROGRESS = Comparator.comparing(
                    (Mark mark) -> mark.value() == null ? null : new BigDecimal(mark.value()),
                    Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(Mark::run);

    private MarkLookup() {}

    /**
     * The furthest mark that the folder or the saved job has.
     *
     * @param valueGiven whether the user has said where to start, so that nothing needs to be refused
     */
    static @Nullable Mark latest(
            Engine engine,
            Mark.Scope scope,
            Contents target,
            Incremental.Memory memory,
            Relation relation,
            boolean valueGiven)
            throws IOException {
        Mark.Scope stored = Secrets.digested(scope);
        Optional<Checkpoint> committed = target.recover();
        if (committed.isEmpty() && memory.equals(Incremental.Memory.NONE) && !valueGiven) {
            engine.notes()
                    .add(
                            "This store keeps no mark. To go on from here, pass the last value, or save the command as a job.");
        }
        List<Mark> marks = new ArrayList<>(memory.marks());
        committed.map(Checkpoint::mark).ifPresent(marks::add);
        for (Placement placement : memory.unsettled()) {
            Mark mark = engine.folders()
                    .checkpoint(engine.storage(), placement.path(relation.name()))
                    .mark();
            if (mark != null && mark.scope().equals(stored)) {
                marks.add(mark);
            }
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
            if (other.get().log() != null) {
                throw XferException.failed(target.name()
                        + " follows the database's log. Go on with --incremental changes, or name another target.");
            }
            throw XferException.failed(
                    "The stored mark is for " + describe(other.get().scope()) + ", not for " + describe(scope)
                            + ". Say where to start with --last-value.");
        }
        return null;
    }

    private static String describe(Mark.Scope scope) {
        return (scope.source() + (scope.filter().isEmpty() ? "" : " where " + scope.filter()) + " ("
                        + scope.mode().name().toLowerCase(Locale.ROOT) + " by " + scope.column() + ")")
                .replaceAll("sha256:(\\p{XDigit}{8})\\p{XDigit}*", "[SQL with the hash $1]")
                .replaceAll("\\s+", " ");
    }
}
