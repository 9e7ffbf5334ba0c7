package xfer.engine.increments;

import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.data.Kind;
import xfer.api.database.Selection;
import xfer.api.file.Mark;
import xfer.engine.schemas.Relation;
import xfer.values.process.Threads;

/**
 * How far an increment reads. That is up to the newest row, and never up to a clock, since the rows' times may be those of any zone.
 *
 * @param newest the highest values that are not in the future, in descending order
 * @param upper the highest value that is taken, now or before, apart from those ahead
 * @param ahead times in the future that are taken, but that must not move the mark past the rows to come
 * @param now the server's clock, if the values are times
 */
public record Reach(
        List<BigDecimal> newest,
        @Nullable BigDecimal upper,
        @Nullable Span ahead,
        @Nullable BigDecimal now) {
    /** No two zones' clocks are further apart. */
    private static final BigDecimal ZONES = CheckColumn.SECOND.multiply(BigDecimal.valueOf(26 * 3600));

    static Reach of(CheckColumn check, Relation relation, Start start, Mark.Mode mode, int glance, Run run)
            throws SQLException, IOException {
        Selection candidates = check.above(relation.selection(), start.floor());
        List<BigDecimal> newest = check.highest(candidates, glance);
        if (!check.timed()) {
            return new Reach(newest, upper(newest, start), null, null);
        }
        BigDecimal now = check.now(relation.selection());
        BigDecimal last = start.last();
        if (last != null && !start.given() && last.compareTo(now.add(ZONES)) > 0) {
            throw XferException.failed("The mark of " + relation.name() + " is at " + check.show(last)
                    + ", above the server's clock, so no new row can pass it."
                    + " Give the time of the newest row that is not in the future with --last-value.");
        }
        Span ahead = null;
        if (!newest.isEmpty() && newest.get(0).compareTo(now) > 0) {
            Selection future = check.above(relation.selection(), CheckColumn.higher(now, last));
            BigDecimal limit = now.add(slack(check));
            if (mode == Mark.Mode.LASTMODIFIED && newest.get(0).compareTo(limit) > 0) {
                run.notes()
                        .add("Some rows of " + relation.name() + " have a time in the future in "
                                + check.column().name() + ". They are imported once it has come.");
                future = future.and(check.is("<=", limit));
            }
            ahead = span(check, future);
            if (ahead != null
                    && check.count(future)
                            > Overlap.MAX_ROWS) { // so many rows are no mistake: they are stamped in another zone
                if (ahead.to().compareTo(limit) > 0) {
                    throw XferException.failed("More than " + Overlap.MAX_ROWS + " rows of " + relation.name()
                            + " have a time in the future in " + check.column().name()
                            + ". Leave them out with --where.");
                }
                now = ahead.to();
                ahead = null;
            }
            newest = check.highest(candidates.and(check.is("<=", now)), glance);
        }
        BigDecimal upper = upper(newest, start);
        return new Reach(
                newest,
                upper,
                above(
                        upper,
                        Stream.of(ahead, start.ahead())
                                .filter(Objects::nonNull)
                                .reduce(Span::with)
                                .orElse(null)),
                now);
    }

    private static @Nullable BigDecimal upper(List<BigDecimal> newest, Start start) {
        return CheckColumn.higher(newest.isEmpty() ? null : newest.get(0), start.last());
    }

    /** How far a row's time may be from the server's clock at the moment that it is written. */
    private static BigDecimal slack(CheckColumn check) {
        return check.kind() == Kind.INSTANT ? BigDecimal.ZERO : ZONES;
    }

    private static @Nullable Span span(CheckColumn check, Selection rows) throws SQLException, IOException {
        BigDecimal to = check.highest(rows).orElse(null);
        if (CheckColumn.same(CheckColumn.FOREVER, to)) {
            throw check.incomparable("infinity");
        }
        return to == null ? null : new Span(check.lowest(rows).orElse(to), to);
    }

    private static @Nullable Span above(@Nullable BigDecimal upper, @Nullable Span span) {
        if (span == null || upper == null) {
            return span;
        }
        return span.to().compareTo(upper) <= 0 ? null : new Span(span.from().max(upper.add(BigDecimal.ONE)), span.to());
    }

    boolean passes(Start start) {
        return !CheckColumn.same(upper, start.last()) || !Objects.equals(ahead, start.ahead());
    }

    /** Waits for the newest row's second to end. In a column of whole seconds, more rows can get the same time until then. */
    void awaitWholeSecond() {
        if (now != null && upper != null && wholeSecond(upper) && upper.compareTo(now) <= 0) {
            Threads.sleep(
                    Math.max(0, upper.add(CheckColumn.SECOND).subtract(now).longValue() / 1000 + 1));
        }
    }

    private static boolean wholeSecond(BigDecimal time) {
        return time.remainder(CheckColumn.SECOND).signum() == 0;
    }

    /**
     * The --last-value for a run that lacks the mark. In doubt it is too low rather than too high, since that loses no row.
     *
     * @param heldSeconds the age of the oldest transaction that may still stamp a row
     */
    @Nullable
    String lastValue(CheckColumn check, Start start, Mark.Mode mode, long heldSeconds) {
        Mark earlier = start.mark();
        if (upper == null) {
            return now == null || mode == Mark.Mode.APPEND
                    ? null
                    : check.show(check.truncated(now.subtract(slack(check)).subtract(Overlap.micros(heldSeconds))));
        }
        if (CheckColumn.same(upper, start.last())) {
            return earlier != null ? earlier.lastValue() : check.show(upper.add(Start.shift(mode)));
        }
        if (now == null) {
            return check.show(upper);
        }
        BigDecimal next = mode == Mark.Mode.APPEND
                ? upper
                : check.kind() != Kind.DATE
                        ? upper.add(wholeSecond(upper) ? CheckColumn.SECOND : BigDecimal.ONE)
                        : upper.add(CheckColumn.DAY).add(ZONES).compareTo(now) < 0 ? upper.add(CheckColumn.DAY) : upper;
        return check.show(
                heldSeconds == 0 ? next : next.min(check.truncated(now.subtract(Overlap.micros(heldSeconds)))));
    }
}
