package xfer.engine.increments;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.database.Selection;
import xfer.api.file.Mark;
import xfer.engine.schemas.Relation;
import xfer.values.text.Lists;

/**
 * The integers below a mark that no row has had yet, in descending order. Each may belong to a transaction that is still open. The newest
 * are kept for good, and the others until they have been asked for once after the overlap.
 */
record Gaps(List<Gap> all) {
    /** How many gaps are kept for good. Each costs every run one probe of the index. */
    private static final int NEWEST = 500;

    private static final int MAX_GAPS = 200_000;
    private static final int MAX_VALUES = 1_000_000;
    private static final long EMPTY = -1;
    private static final long FOR_GOOD = Long.MAX_VALUE;

    /**
     * One gap, or a stretch with too many to list.
     *
     * @param since when it was no longer among the newest, in seconds since 1970
     * @param rows how many the stretch had, or EMPTY for a gap
     */
    record Gap(Span span, long since, long rows) {
        boolean listed() {
            return rows == EMPTY;
        }
    }

    /** What a look at the table has found: the gaps that are left, and what has come into the earlier ones. */
    record Survey(Gaps left, List<Span> filled) {}

    static Gaps of(@Nullable Mark mark) {
        List<Gap> all = new ArrayList<>();
        if (mark != null) {
            mark.gaps().forEach(gap -> all.add(new Gap(Span.of(gap), FOR_GOOD, EMPTY)));
            unpack(requireNonNullElse(mark.olderGaps(), ""), all);
        }
        return new Gaps(all);
    }

    Gaps {
        all = all.stream()
                .sorted(Comparator.comparing((Gap gap) -> gap.span().to()).reversed())
                .toList();
    }

    List<Span> newest() {
        return all.stream()
                .filter(gap -> gap.since() == FOR_GOOD)
                .map(Gap::span)
                .toList();
    }

    /**
     * Packs gaps as numbers: the distance from the gap before, the width, and then the time and the row count if they differ
     * from those before.
     */
    @Nullable
    String packed() {
        StringJoiner packed = new StringJoiner(" ");
        Gap last = new Gap(new Span(BigDecimal.ZERO, BigDecimal.ZERO), 0, EMPTY);
        for (Gap gap : all.stream().filter(each -> each.since() != FOR_GOOD).toList()) {
            packed.add(last.span().from().subtract(gap.span().to()).toPlainString() + ","
                    + gap.span().to().subtract(gap.span().from()).toPlainString()
                    + (gap.since() == last.since() && gap.rows() == last.rows()
                            ? ""
                            : "," + gap.since() + "," + gap.rows()));
            last = gap;
        }
        return packed.length() == 0 ? null : packed.toString();
    }

    private static void unpack(String packed, List<Gap> into) {
        Gap last = new Gap(new Span(BigDecimal.ZERO, BigDecimal.ZERO), 0, EMPTY);
        for (String entry : packed.isEmpty() ? new String[0] : packed.split(" ")) {
            String[] parts = entry.split(",");
            BigDecimal to = last.span().from().subtract(new BigDecimal(parts[0]));
            Span span = new Span(to.subtract(new BigDecimal(parts[1])), to);
            last = parts.length == 2
                    ? new Gap(span, last.since(), last.rows())
                    : new Gap(span, Long.parseLong(parts[2]), Long.parseLong(parts[3]));
            into.add(last);
        }
    }

    /**
     * Looks at these gaps again, and for new ones among the fresh numbers.
     *
     * @param oneMoment whether the rows will be read as they are seen here; if not, a condition has to keep the readers out of every listed gap
     */
    Survey survey(CheckColumn check, Relation relation, @Nullable Span fresh, long overlapSeconds, boolean oneMoment)
            throws SQLException, IOException {
        Selection rows =
                Selection.of(relation.selection().from()); // a row that the filter leaves out has still used its number
        long now = Instant.now().getEpochSecond();
        List<Gap> left = new ArrayList<>();
        for (Gap stretch : all.stream().filter(gap -> !gap.listed()).toList()) {
            if (check.count(rows.and(stretch.span().condition(check))) > stretch.rows()) {
                throw XferException.failed("Rows of " + relation.name() + " were committed late between "
                        + stretch.span().from() + " and " + stretch.span().to()
                        + ", among too many gaps to tell which. It needs a full load, into another folder.");
            }
            left.add(stretch);
        }
        Walk old = new Walk(all.stream().filter(Gap::listed).toList());
        List<Span> asked = new ArrayList<>(newest());
        all.stream()
                .filter(gap -> gap.listed() && gap.since() != FOR_GOOD)
                .map(Gap::span)
                .reduce(Span::with)
                .ifPresent(asked::add);
        if (!asked.isEmpty()) {
            check.read(rows.and(Span.anyOf(asked, check)), 0, old::found);
        }
        left.addAll(old.finish());
        left.removeIf(gap -> gap.since() < now - overlapSeconds);
        if (fresh != null) {
            left.addAll(among(fresh, check, rows, now));
        }
        return new Survey(new Gaps(left).limited(check, rows, now, oneMoment ? MAX_GAPS : NEWEST), old.filled);
    }

    /**
     * Finds the gaps among some numbers. Only the highest values are listed one by one. Below them the rows are counted, which
     * is enough to notice one that comes late.
     */
    private static List<Gap> among(Span fresh, CheckColumn check, Selection rows, long now)
            throws SQLException, IOException {
        Walk walk = new Walk(List.of(new Gap(fresh, FOR_GOOD, EMPTY)));
        AtomicLong values = new AtomicLong();
        check.read(rows.and(fresh.condition(check)), MAX_VALUES, value -> {
            values.incrementAndGet();
            if (walk.empty.size() < MAX_GAPS) {
                walk.found(value);
            }
        });
        BigDecimal top = walk.top;
        if ((values.get() < MAX_VALUES && walk.empty.size() < MAX_GAPS)
                || top == null
                || top.compareTo(fresh.from()) < 0) {
            return walk.finish();
        }
        return Lists.concat(walk.empty, List.of(counted(new Span(fresh.from(), top), check, rows, now)));
    }

    private static Gap counted(Span span, CheckColumn check, Selection rows, long now) throws SQLException {
        return new Gap(span, now, check.count(rows.and(span.condition(check))));
    }

    private Gaps limited(CheckColumn check, Selection rows, long now, int limit) throws SQLException {
        List<Gap> kept = new ArrayList<>();
        int listed = 0;
        for (Gap gap : all) {
            if (gap.listed() && ++listed > limit) {
                kept.add(counted(gap.span().with(all.get(all.size() - 1).span()), check, rows, now));
                break;
            }
            kept.add(
                    !gap.listed()
                            ? gap
                            : new Gap(gap.span(), listed <= NEWEST ? FOR_GOOD : Math.min(now, gap.since()), EMPTY));
        }
        return new Gaps(kept);
    }

    /** Walks down the known gaps and the table's values together, in descending order. */
    private static final class Walk {
        private final Iterator<Gap> gaps;
        private final List<Gap> empty = new ArrayList<>();
        private final List<Span> filled = new ArrayList<>();
        private @Nullable Gap current;

        /** The highest integer of the current gap that is not accounted for. */
        private @Nullable BigDecimal top;

        Walk(List<Gap> gaps) {
            this.gaps = gaps.iterator();
            leaveGap();
        }

        void found(BigDecimal value) {
            while (current != null && value.compareTo(current.span().from()) < 0) {
                leaveGap();
            }
            if (current == null || top == null || value.compareTo(top) > 0) {
                return;
            }
            // A value right below the last one continues its run.
            boolean adjoins =
                    value.compareTo(top) == 0 && top.compareTo(current.span().to()) < 0;
            filled.add(
                    new Span(value, adjoins ? filled.remove(filled.size() - 1).to() : value));
            emptyDownTo(value.add(BigDecimal.ONE));
            top = value.subtract(BigDecimal.ONE);
        }

        List<Gap> finish() {
            while (current != null) {
                leaveGap();
            }
            return empty;
        }

        private void leaveGap() {
            if (current != null) {
                emptyDownTo(current.span().from());
            }
            current = gaps.hasNext() ? gaps.next() : null;
            top = current == null ? null : current.span().to();
        }

        private void emptyDownTo(BigDecimal from) {
            if (current != null && top != null && from.compareTo(top) <= 0) {
                empty.add(new Gap(new Span(from, top), current.since(), EMPTY));
            }
        }
    }
}
