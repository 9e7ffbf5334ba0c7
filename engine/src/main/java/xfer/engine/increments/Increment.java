package xfer.engine.increments;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.database.Session;
import xfer.api.database.Table;
import xfer.api.database.Watermarks;
import xfer.api.file.Mark;
import xfer.api.pipeline.Contents;
import xfer.engine.pipeline.Engine;
import xfer.engine.schemas.Relation;

/**
 * The new rows of one source, in three steps. This is where they start. {@link #settle} fixes where they end, before the
 * snapshot, so that visible writers can finish below that. {@link IncrementBounds#reading} then plans their statements.
 */
public record Increment(
        Run run,
        Relation relation,
        Contents target,
        Incremental options,
        CheckColumn check,
        Mark.Scope scope,
        Start start) {
    /** What settling led to. */
    public sealed interface Settled permits Blocked, IncrementBounds {}

    /** An open transaction may add older rows, so the run has to be tried again later. */
    public record Blocked(String reason, @Nullable Mark kept) implements Settled {
        public static XferException failure(List<String> reasons) {
            return new XferException(
                    XferException.Category.TRY_LATER,
                    String.join(" ", reasons) + " Run again when it has ended, or raise --max-wait.",
                    null);
        }
    }

    public static Increment of(
            Engine engine,
            Session session,
            Relation relation,
            @Nullable String where,
            Incremental options,
            Contents target)
            throws SQLException, IOException {
        CheckColumn check = CheckColumn.of(session, relation, options);
        Mark.Scope scope = new Mark.Scope(
                options.mode(),
                engine.endpoints().source().address() + " "
                        + relation.table()
                                .map(Table::sql)
                                .orElseGet(() -> "query "
                                        + relation.template().orElseThrow().strip()),
                requireNonNullElse(where, "").strip(),
                check.column().name());
        return new Increment(
                engine.run(),
                relation,
                target,
                options,
                check,
                scope,
                Start.of(
                        engine,
                        check,
                        scope,
                        relation,
                        target.rollsBack() ? options.remembering(List.of(), List.of()) : options,
                        target));
    }

    /** Fixes the bounds, and waits for the writers below them. */
    public Settled settle() throws SQLException, IOException {
        Reach reach = Reach.of(check, relation, start, options.mode(), overlaps() ? Overlap.GLANCE : 1, run);
        boolean moves = reach.passes(start);
        Optional<XferException> doubt =
                !moves && !check.timed() && !start.given() && start.mark() != null && start.last() != null
                        ? new Numbering(check, relation).doubt(start.mark(), start.last())
                        : Optional.empty();
        if (doubt.isPresent() && options.missing() == Incremental.Missing.KEEP) {
            throw doubt.get();
        }
        if (moves && options.mode() == Mark.Mode.LASTMODIFIED) {
            reach.awaitWholeSecond();
        }
        check.session().rollback();
        List<Watermarks.Transaction> open = moves || check.timed()
                ? OpenWriters.await(
                        check.session(), relation.selection(), check.timed(), moves ? options.maxWaitSeconds() : 0, run)
                : List.of();
        List<Watermarks.Transaction> writing =
                open.stream().filter(Watermarks.Transaction::writes).toList();
        if (moves && !writing.isEmpty()) {
            return new Blocked(
                    "Nothing was imported from " + relation.name() + ", and the mark was kept: the transaction of "
                            + OpenWriters.names(writing) + " is still open after " + options.maxWaitSeconds()
                            + " s and may add older rows.",
                    start.mark());
        }
        // A transaction that has written nothing yet could still stamp a row with the time at which it began, so the
        // overlap reaches back to that.
        boolean agesKnown = open.stream().allMatch(transaction -> transaction.ageSeconds() != null);
        long age = open.stream()
                .mapToLong(transaction -> requireNonNullElse(transaction.ageSeconds(), options.overlapSeconds()) + 1)
                .max()
                .orElse(0);
        Overlap overlap = overlaps()
                ? Overlap.of(
                        check,
                        relation.selection(),
                        start,
                        reach,
                        agesKnown ? options.overlapSeconds() + age : null,
                        options.mode())
                : Overlap.above(null);
        return new IncrementBounds(
                this, reach, overlap, reach.lastValue(check, start, options.mode(), age), doubt, Optional.empty());
    }

    /**
     * Whether the next run has to read the newest rows again. With an integer primary key it does not, since each value was
     * either taken or is a known gap.
     */
    boolean overlaps() {
        return !(check.integer()
                && relation.primaryKey().equals(List.of(check.column().name())));
    }
}
