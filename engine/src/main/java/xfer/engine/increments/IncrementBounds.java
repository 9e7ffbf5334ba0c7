package xfer.engine.increments;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.RowSource;
import xfer.api.database.Selected;
import xfer.api.database.Selection;
import xfer.api.database.Watermarks;
import xfer.api.file.Mark;
import xfer.api.pipeline.ResumableScan;
import xfer.api.pipeline.WritePlan;
import xfer.engine.schemas.Projection;
import xfer.engine.schemas.Relation;
import xfer.values.sql.Sql;
import xfer.values.text.Secrets;

/**
 * Where an increment ends. Rows that commit below that all the same are found by the next run: in the gaps between
 * integers, or in an overlap that it reads again.
 *
 * @param doubt present if the table's numbers may have started again. A run that compares keys has to throw it if the target lacks any
 * @param first the course of the run that began this increment, if this one resumes it
 */
public record IncrementBounds(
        Increment increment,
        Reach reach,
        Overlap overlap,
        @Nullable String lastValue,
        Optional<XferException> doubt,
        Optional<ResumableScan.Course> first)
        implements Increment.Settled {
    /** The bounds of an earlier run, whose finished splits end there. What has come since is for the next increment. */
    public IncrementBounds following(ResumableScan.Course earlier) {
        Mark mark = earlier.next();
        if (mark == null || !mark.scope().equals(Secrets.digested(increment.scope()))) {
            return this;
        }
        BigDecimal value = CheckColumn.number(mark.value());
        return new IncrementBounds(
                increment,
                new Reach(
                        reach.newest(),
                        value == null ? null : value.subtract(Start.shift(mode())),
                        mark.ahead() == null ? null : Span.of(mark.ahead()),
                        reach.now()),
                mark.window() == null ? Overlap.above(null) : Overlap.of(mark.window()),
                mark.lastValue(),
                doubt,
                Optional.of(earlier));
    }
    /**
     * Called inside the snapshot, with the relation as of that.
     *
     * @param oneMoment whether all statements see the same rows
     */
    public IncrementReading reading(Relation pinned, Projection projection, WritePlan plan, boolean oneMoment)
            throws SQLException, IOException {
        CheckColumn check = increment.check();
        Start start = increment.start();
        boolean overlaps = increment.overlaps();
        ChangedColumns changed = ChangedColumns.of(increment.target(), plan);
        RowHashes whole = new RowHashes(
                check.session(),
                projection,
                plan.layout().zoneId(),
                changed.present(Column.names(projection.written())));
        RowHashes identity = mode() == Mark.Mode.APPEND
                        && !pinned.primaryKey().isEmpty()
                        && whole.over(pinned.primaryKey()).possible()
                ? whole.over(pinned.primaryKey())
                : whole;
        requireNoOlderValues(pinned, projection);
        Mark.Witness witness = witness(pinned, whole, changed);
        Optional<Mark> settled = first.map(ResumableScan.Course::next);
        Gaps.Survey survey = first.isPresent()
                ? new Gaps.Survey(
                        Gaps.of(settled.orElseThrow()),
                        first.get().filled().stream().map(Span::of).toList())
                : check.integer() ? survey(pinned, oneMoment) : new Gaps.Survey(Gaps.of(null), List.of());
        Mark next = mark(survey.left(), witness);
        Start from = start.mark() == null ? withRowsTaken(pinned, identity, plan, next) : start;

        // The last run's overlap is read again only if its rows can still be told by their hashes. If not, the new
        // overlap starts above it.
        Mark.Window before = rehashed(from, pinned, whole, plan, changed);
        boolean dropped =
                before != null && (!whole.over(before.columns()).possible() || (!overlaps && before.floor() == null));
        Mark.Window again = dropped ? null : before;
        Overlap kept = dropped ? Overlap.above(CheckColumn.higher(overlap.floor(), from.last())) : overlap;

        List<String> late =
                new ArrayList<>(survey.filled().isEmpty() ? List.of() : List.of(Span.anyOf(survey.filled(), check)));
        if (again != null) {
            late.addAll(readAgain(from, again, pinned, whole));
        }
        Undated undated = overlaps ? Undated.of(check, pinned.selection(), again) : new Undated(check, 0, null);
        LongStream.Builder unread = LongStream.builder();
        if (!from.first() && undated.asked(increment.options().merges(), pinned.name(), increment.run())) {
            late.add(undated.condition());
        } else if (!from.first() && undated.hashed()) {
            identity.read(pinned.selection().and(undated.condition()), unread);
        }

        SeenRows seen = again != null
                ? new SeenRows(whole.over(again.columns()).indexes(), again.seen(), identity.indexes())
                : overlaps ? new SeenRows(identity.indexes(), "", identity.indexes()) : null;
        String columns = projection.selectList()
                + (seen == null ? "" : ", CASE WHEN " + readNextTime(kept, undated) + " THEN 1 ELSE 0 END");
        // Readers that have their own snapshots may find a row in a gap that the survey saw empty. They skip the gaps,
        // so that the next run takes that row once.
        List<Span> gaps = survey.left().newest();
        Relation rows = oneMoment || gaps.isEmpty()
                ? pinned
                : pinned.and("(" + check.reference() + " IS NULL OR NOT " + Span.anyOf(gaps, check) + ")");
        return new IncrementReading(
                rows.and(fresh(from)),
                columns,
                projection.written(),
                late.isEmpty()
                        ? null
                        : rows.selection()
                                .and("(" + String.join(" OR ", late) + ")")
                                .select(columns),
                seen,
                settled.isPresent()
                        ? settled.get()
                        : !overlaps
                                ? next
                                : next.with(new Mark.Window(
                                        CheckColumn.text(kept.floor()),
                                        identity.columns(),
                                        SeenRows.encode(unread.build().toArray()),
                                        CheckColumn.text(kept.summedTo()),
                                        kept.sum(check, pinned.selection(), identity),
                                        undated.rows())),
                survey.filled().stream().map(Span::stored).toList());
    }

    private Mark.Mode mode() {
        return increment.options().mode();
    }

    /** The condition for the rows that the next run reads again. */
    private String readNextTime(Overlap kept, Undated undated) {
        CheckColumn check = increment.check();
        BigDecimal floor = kept.hashedAbove();
        String dated = floor == null ? check.reference() + " IS NOT NULL" : check.is(">", floor);
        return (increment.overlaps() ? dated : "1 = 0") + (undated.hashed() ? " OR " + undated.condition() : "");
    }

    /** The rows that have a value in a column that the target lacks. Empty if it lacks none. */
    public Optional<Relation> withNewValues(Projection projection) throws IOException {
        List<String> filled = new ArrayList<>();
        for (Selected column : added(projection)) {
            if (!increment.relation().invisible().contains(column.name())) {
                filled.add(column.reference() + " IS NOT NULL");
            }
        }
        return filled.isEmpty()
                ? Optional.empty()
                : Optional.of(increment.relation().and("(" + String.join(" OR ", filled) + ")"));
    }

    private List<Selected> added(Projection projection) throws IOException {
        List<Selected> added = new ArrayList<>();
        for (Selected column : projection.selected()) {
            if (increment.target().lacks(column.name())) {
                added.add(column);
            }
        }
        return added;
    }

    /**
     * Fails if a column was added with a default, and nothing brings the older rows their values. No increment would read those rows
     * again.
     */
    private void requireNoOlderValues(Relation pinned, Projection projection) throws SQLException, IOException {
        CheckColumn check = increment.check();
        BigDecimal last = increment.start().last();
        if (last == null || increment.target().backfills()) {
            return;
        }
        Selection older = pinned.selection().and("(" + check.is("<=", last) + " OR " + check.reference() + " IS NULL)");
        for (Selected column : added(projection)) {
            if (Sql.hasRows(check.session(), older.and(column.reference() + " IS NOT NULL"))) {
                throw XferException.failed(
                        pinned.name() + " has the new column " + column.name() + ", with values in rows that "
                                + increment.target().name()
                                + " has without it. It needs a full load, into another folder or table; or leave the column out with --columns.");
            }
        }
    }

    /** Fails if the table's numbers have started again, and returns what lets the next run tell. */
    private Mark.@Nullable Witness witness(Relation pinned, RowHashes hashes, ChangedColumns changed)
            throws SQLException, IOException {
        Start start = increment.start();
        Numbering numbering = new Numbering(increment.check(), pinned);
        Mark.Witness earlier = start.mark() == null ? null : start.mark().witness();
        if (!start.given() && earlier != null && start.last() != null && !changed.affect(earlier.columns())) {
            numbering.requireSame(earlier, start.last(), hashes);
        }
        // A value that the user gave may be above every row, and then proves nothing.
        boolean wasRow = !reach.newest().isEmpty() || earlier != null;
        return increment.overlaps() || reach.upper() == null || !wasRow
                ? null
                : numbering.witness(reach.upper(), hashes);
    }

    /** Finds this run's gaps, and the rows that have come into earlier ones. */
    private Gaps.Survey survey(Relation pinned, boolean oneMoment) throws SQLException, IOException {
        CheckColumn check = increment.check();
        BigDecimal upper = reach.upper();
        BigDecimal last = increment.start().last();
        Span fresh = upper == null || CheckColumn.same(upper, last)
                ? null
                : new Span(
                        last == null
                                ? check.lowest(pinned.selection()).orElse(upper).min(BigDecimal.ZERO)
                                : last.setScale(0, RoundingMode.FLOOR).add(BigDecimal.ONE),
                        upper);
        return Gaps.of(increment.start().mark())
                .survey(check, pinned, fresh, increment.options().overlapSeconds(), oneMoment);
    }

    /**
     * The conditions for the rows of the last run's overlap. Rows that have no hashes are read again only if the target merges
     * by key, since they would otherwise be doubled.
     */
    private List<String> readAgain(Start from, Mark.Window window, Relation pinned, RowHashes hashes)
            throws SQLException, IOException {
        CheckColumn check = increment.check();
        Overlap before = Overlap.of(window);
        boolean holds = window.sum() == null
                || before.holds(window.sum(), check, pinned.selection(), hashes.over(window.columns()));
        if (!holds && !increment.options().merges()) {
            throw XferException.failed("Rows of " + pinned.name() + " came or changed at or below "
                    + check.show(requireNonNull(before.summedTo())) + ", among more than " + Overlap.MAX_ROWS
                    + " that are too close in " + check.column().name()
                    + " to tell apart. It needs a full load, into another folder or table.");
        }
        return above(holds ? before.hashedAbove() : before.floor(), from);
    }

    /** The conditions for the rows that earlier runs took, from a value up. */
    private List<String> above(@Nullable BigDecimal floor, Start from) {
        CheckColumn check = increment.check();
        return Stream.concat(
                        Stream.ofNullable(from.last())
                                .map(last -> "(" + (floor == null ? "" : check.is(">", floor) + " AND ")
                                        + check.is("<=", last) + ")"),
                        Stream.ofNullable(from.ahead()).map(ahead -> ahead.condition(check)))
                .toList();
    }

    /** The condition for the rows above the last value. A row with no value belongs to the first run, which has no lower bound. */
    private String fresh(Start from) {
        CheckColumn check = increment.check();
        BigDecimal last = from.last();
        Span ahead = reach.ahead();
        Span taken = from.ahead();
        String range = reach.upper() == null
                ? "1 = 0"
                : (last == null ? "" : check.is(">", last) + " AND ") + check.is("<=", reach.upper());
        range = ahead == null || ahead.equals(taken) ? range : "(" + range + " OR " + ahead.condition(check) + ")";
        range = taken == null ? range : range + " AND NOT " + taken.condition(check);
        return from.first() ? "(" + range + " OR " + check.reference() + " IS NULL)" : range;
    }

    /**
     * Makes up a mark for a run that has only --last-value. The target may already hold some rows from that value on: those
     * dated in the future and, under lastmodified, those at the value itself. The mark lists them, so that they are not
     * doubled.
     */
    private Start withRowsTaken(Relation pinned, RowHashes hashes, WritePlan plan, Mark next)
            throws IOException, SQLException {
        Start start = increment.start();
        BigDecimal below = start.last();
        if (below == null || !increment.check().timed()) {
            return start;
        }
        BigDecimal last = CheckColumn.same(reach.upper(), below) ? below : below.add(Start.shift(mode()));
        List<Span> doubtful = Stream.of(CheckColumn.same(last, below) ? null : new Span(last, last), reach.ahead())
                .filter(Objects::nonNull)
                .toList();
        Optional<String> taken = doubtful.isEmpty() || increment.options().merges()
                ? Optional.empty()
                : taken(pinned.selection().and(Span.anyOf(doubtful, increment.check())), hashes, plan);
        return taken.map(seen -> new Start(
                        next.with(new Mark.Window(below.toPlainString(), hashes.columns(), seen, null, null, null)),
                        last,
                        true))
                .orElse(start);
    }

    /** The hashes of those of the rows that the target has. Empty if there are no such rows, or the target cannot tell. */
    private Optional<String> taken(Selection rows, RowHashes hashes, WritePlan plan) throws IOException, SQLException {
        LongStream.Builder inSource = LongStream.builder();
        hashes.read(rows, inSource);
        long[] sorted = inSource.build().sorted().toArray();
        Optional<RowSource> kept =
                sorted.length == 0 ? Optional.empty() : increment.target().kept(plan);
        if (kept.isEmpty()) {
            return Optional.empty();
        }
        LongStream.Builder taken = LongStream.builder();
        hashes.read(kept.get(), row -> {
            if (Arrays.binarySearch(sorted, row) >= 0) {
                taken.add(row);
            }
        });
        return Optional.of(SeenRows.encode(taken.build().toArray()));
    }

    /** The last run's overlap. If a change of columns has made its hashes useless, they are taken afresh from the target's rows. */
    private Mark.@Nullable Window rehashed(
            Start from, Relation pinned, RowHashes whole, WritePlan plan, ChangedColumns changed)
            throws IOException, SQLException {
        Mark.Window window = from.window();
        if (window == null || !changed.affect(window.columns())) {
            return window;
        }
        CheckColumn check = increment.check();
        List<String> rows = new ArrayList<>(above(Overlap.of(window).hashedAbove(), from));
        rows.add(check.reference() + " IS NULL");
        RowHashes hashes = whole.over(changed.present(window.columns()));
        String seen = taken(pinned.selection().and("(" + String.join(" OR ", rows) + ")"), hashes, plan)
                .orElse("");
        return window.seeing(hashes.columns(), seen);
    }

    private Mark mark(Gaps gaps, Mark.@Nullable Witness witness) {
        BigDecimal upper = reach.upper();
        Span ahead = reach.ahead();
        return new Mark(
                Secrets.digested(increment.scope()),
                upper == null ? null : upper.add(Start.shift(mode())).toPlainString(),
                lastValue,
                gaps.newest().stream().map(Span::stored).toList(),
                gaps.packed(),
                null,
                ahead == null ? null : ahead.stored(),
                witness,
                Watermarks.text(LocalDateTime.now(ZoneOffset.UTC)),
                null);
    }
}
