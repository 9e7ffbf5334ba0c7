package xfer.engine.increments;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import xfer.api.database.Selection;
import xfer.api.file.Mark;

/**
 * The newest rows, which the next run reads again in case others among them commit late. A mark knows each by its hash. If
 * there are too many for that, it keeps a count and a sum of the older ones, which show only whether they have changed.
 *
 * @param floor not included; null if there is none
 * @param summedTo the highest value of the rows that have no hash, if there are such
 * @param changing whether those may still change and keep their value, so that a count of them would not do
 */
public record Overlap(@Nullable BigDecimal floor, @Nullable BigDecimal summedTo, boolean changing) {
    static final int MAX_ROWS = 1_000_000;

    /** How many values are read at first, which is enough for most tables. */
    static final int GLANCE = 10_000;

    /** An overlap above this floor, in which every row has a hash. */
    static Overlap above(@Nullable BigDecimal floor) {
        return new Overlap(floor, null, false);
    }

    static BigDecimal micros(long seconds) {
        return CheckColumn.SECOND.multiply(BigDecimal.valueOf(seconds));
    }

    /**
     * Chooses this run's overlap. For integers it is only the highest value, which more rows may come to share.
     *
     * @param seconds how far times are read again; null if as far as before
     */
    static Overlap of(
            CheckColumn check, Selection rows, Start start, Reach reach, @Nullable Long seconds, Mark.Mode mode)
            throws SQLException, IOException {
        List<BigDecimal> newest = reach.newest();
        BigDecimal floor = start.floor();
        if (!newest.isEmpty() && seconds != null) {
            BigDecimal top = newest.get(0);
            Optional<BigDecimal> below = check.timed()
                    ? Optional.of(check.truncated(top.subtract(micros(seconds))).subtract(BigDecimal.ONE))
                    : newest.stream().filter(value -> value.compareTo(top) < 0).findFirst();
            floor = CheckColumn.higher(
                    floor,
                    (below.isEmpty() && newest.size() == GLANCE ? check.highest(rows.and(check.is("<", top))) : below)
                            .orElse(null));
        }
        Mark.Window before = start.window();
        BigDecimal summedTo = before == null ? null : CheckColumn.number(before.summedTo());
        if (newest.size() == GLANCE && (floor == null || newest.get(GLANCE - 1).compareTo(floor) > 0)) {
            AtomicLong seen = new AtomicLong();
            List<BigDecimal> beyond = new ArrayList<>();
            check.read(check.above(rows, floor).and(check.is("<=", newest.get(0))), MAX_ROWS + 1, value -> {
                if (seen.incrementAndGet() > MAX_ROWS) {
                    beyond.add(value);
                }
            });
            summedTo = CheckColumn.higher(summedTo, beyond.isEmpty() ? null : beyond.get(0));
        }
        if (summedTo == null || (floor != null && summedTo.compareTo(floor) <= 0)) {
            return above(floor);
        }
        BigDecimal now = reach.now();
        return new Overlap(
                floor,
                summedTo,
                mode == Mark.Mode.LASTMODIFIED
                        && now != null
                        && (seconds == null
                                || summedTo.compareTo(check.truncated(now.subtract(micros(seconds)))) >= 0));
    }

    /** The overlap that an earlier run recorded. */
    static Overlap of(Mark.Window window) {
        return new Overlap(
                CheckColumn.number(window.floor()),
                CheckColumn.number(window.summedTo()),
                window.sum() != null && window.sum().contains(" "));
    }

    /** The rows above this have hashes. */
    @Nullable
    BigDecimal hashedAbove() {
        return summedTo != null ? summedTo : floor;
    }

    /** The count of the rows that have no hash and, if they are changing, the sum of their hashes. */
    @Nullable
    String sum(CheckColumn check, Selection rows, RowHashes hashes) throws SQLException, IOException {
        if (summedTo == null) {
            return null;
        }
        Selection summed = check.above(rows, floor).and(check.is("<=", summedTo));
        if (!changing) {
            return Long.toString(check.count(summed));
        }
        LongSummaryStatistics sum = new LongSummaryStatistics();
        hashes.read(summed, sum);
        return sum.getCount() + " " + sum.getSum();
    }

    /** Whether the rows without hashes still have this count and sum, so that none came late. */
    boolean holds(String stored, CheckColumn check, Selection rows, RowHashes hashes) throws SQLException, IOException {
        String sum = requireNonNull(sum(check, rows, hashes));
        return changing ? sum.equals(stored) : Long.parseLong(sum) <= Long.parseLong(stored);
    }
}
