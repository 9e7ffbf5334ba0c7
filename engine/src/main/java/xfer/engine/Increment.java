package xfer.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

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
import xfer.core.Run;
import xfer.core.XferException;
import xfer.core.data.Column;
import xfer.core.data.RowSource;
import xfer.core.db.Selected;
import xfer.core.db.Selection;
import xfer.core.db.Session;
import xfer.core.db.Sql;
import xfer.core.db.Tracker;
import xfer.core.file.Layout;
import xfer.core.file.Mark;
import xfer.core.plan.ImportTask;
import xfer.core.plan.Landing;
import xfer.core.plan.Recent;

/**
 * The new rows of one source. The upper bound is fixed before the snapshot, so that visible writers can finish below it. Rows that commit
 * late all the same are found by the next run: in the gaps between integers, or in an overlap that it reads again.
 */
final class Increment {
    /**
     * How the rows are read.
     *
     * @param columns the select list
     * @param late asks for the rows below the last value that may have been missed
     */
    record Reading(
            Input fresh,
            String columns,
            @Nullable String late,
            @Nullable Recent recent) {}

    private final Run run;
    private final Session session;
    private final Input input;
    private final Landing landing;
    private final ImportRequest.Incremental options;
    private final boolean merges;
    private final CheckColumn check;
    private final Mark.Scope scope;
    private final Start start;

    private Reach reach = new Reach(List.of(), null, null, null);
    private Overlap overlap = new Overlap(null, null, false);
    private Gaps gaps = Gaps.of(null);
    private List<String> identity = List.of();
    private @Nullable String lastValue;
    private @Nullable String sum;
    private long nulls;

    /** The hashes of rows that are not read, but that the next run has to know. */
    private final LongStream.Builder passedOver = LongStream.builder();

    private Mark.@Nullable Witness witness;

    Increment(Engine engine, Session session, Input input, ImportRequest request, Landing landing)
            throws SQLException, IOException {
        this.run = engine.run();
        this.session = session;
        this.input = input;
        this.landing = landing;
        this.options = requireNonNull(request.incremental());
        this.merges = !request.placement().mergeKey().isEmpty();
        this.check = CheckColumn.of(session, input, options);
        this.scope = new Mark.Scope(
                options.mode(),
                engine.endpoint().address() + " "
                        + (input.table() != null
                                ? input.table().sql()
                                : "query " + requireNonNull(input.template()).strip()),
                requireNonNullElse(request.source().where(), "").strip(),
                check.column().name());
        this.start = Start.of(engine, check, scope, input, request, landing);
    }

    @Nullable
    Mark earlier() {
        return start.mark();
    }

    /** Fixes the bounds, and waits for the writers below them. Returns what stands in the way, if one outlasts the wait. */
    Optional<String> settle() throws SQLException, IOException {
        reach = Reach.of(check, input, start, options.mode(), overlaps() ? Overlap.GLANCE : 1, run);
        boolean moves = reach.passes(start);
        if (!moves && !check.timed() && !start.given() && start.mark() != null && start.last() != null) {
            new Numbering(check, input).requireNotBelow(start.mark(), start.last());
        }
        if (moves && options.mode() == Mark.Mode.LASTMODIFIED) {
            reach.awaitWholeSecond();
        }
        session.rollback();
        List<Tracker.Transaction> open = moves || check.timed()
                ? OpenWriters.await(
                        session, input.selection(), check.timed(), moves ? options.maxWaitSeconds() : 0, run)
                : List.of();
        if (moves && open.stream().anyMatch(Tracker.Transaction::writes)) {
            return Optional.of("Nothing was imported from " + input.name()
                    + ", and the mark was kept: the transaction of "
                    + OpenWriters.names(
                            open.stream().filter(Tracker.Transaction::writes).toList()) + " is still open after "
                    + options.maxWaitSeconds() + " s and may add older rows.");
        }
        // One that has written nothing yet could still stamp a row with the time at which it began, so the overlap
        // reaches back to that.
        boolean agesKnown = open.stream().allMatch(transaction -> transaction.ageSeconds() != null);
        long age = open.stream()
                .mapToLong(transaction -> requireNonNullElse(transaction.ageSeconds(), options.overlapSeconds()) + 1)
                .max()
                .orElse(0);
        lastValue = reach.lastValue(check, start, options.mode(), age);
        if (overlaps()) {
            overlap = Overlap.of(
                    check,
                    input.selection(),
                    start,
                    reach,
                    agesKnown ? options.overlapSeconds() + age : null,
                    options.mode());
        }
        return Optional.empty();
    }

    /** A value that only one row can have needs no overlap: it is either taken or a gap. */
    private boolean overlaps() {
        return !(check.integer()
                && input.primaryKey().equals(List.of(check.column().name())));
    }

    /**
     * Called inside the snapshot, with the input as of that.
     *
     * @param oneMoment whether all statements see the same rows
     */
    Reading reading(Input pinned, Projection projection, Layout layout, boolean oneMoment)
            throws SQLException, IOException {
        RowHashes hashes = new RowHashes(
                session,
                projection,
                layout.zoneId(),
                projection.written().stream().map(Column::name).toList());
        identity = options.mode() == Mark.Mode.APPEND
                        && !input.primaryKey().isEmpty()
                        && hashes.over(input.primaryKey()).possible()
                ? input.primaryKey()
                : hashes.columns();
        requireNoOlderValues(pinned, projection);
        watchNumbering(pinned, hashes);
        List<String> late = new ArrayList<>();
        Input rows = check.integer() ? withoutGaps(pinned, oneMoment, late) : pinned;
        Start from = start.mark() == null ? withRowsTaken(pinned, hashes.over(identity), layout) : start;
        Mark.Window again = from.window();
        if (again != null && (!hashes.over(again.columns()).possible() || (!overlaps() && again.floor() == null))) {
            again = null; // its rows go unseen, so they cannot be hashed for the next run
            overlap = new Overlap(CheckColumn.higher(overlap.floor(), from.last()), null, false);
        }
        if (again != null) {
            late.addAll(readAgain(from, again, pinned, hashes));
        }
        Undated undated = overlaps() ? Undated.of(check, pinned.selection(), again) : new Undated(check, 0, null);
        nulls = undated.rows();
        if (!from.first() && undated.asked(merges, input.name(), run)) {
            late.add(undated.condition());
        } else if (!from.first() && undated.hashed()) {
            hashes.over(identity).read(pinned.selection().and(undated.condition()), passedOver);
        }
        sum = overlap.sum(check, pinned.selection(), hashes.over(identity));
        List<Integer> knownBy = hashes.over(identity).indexes();
        Recent recent = again != null
                ? new Recent(hashes.over(again.columns()).indexes(), again.seen(), knownBy)
                : overlaps() ? new Recent(knownBy, "", knownBy) : null;
        BigDecimal hashedAbove = overlap.hashedAbove();
        String list = projection.selectList()
                + (recent == null
                        ? ""
                        : ", CASE WHEN "
                                + (!overlaps()
                                        ? "1 = 0"
                                        : hashedAbove == null
                                                ? check.reference() + " IS NOT NULL"
                                                : check.is(">", hashedAbove))
                                + (undated.hashed() ? " OR " + undated.condition() : "") + " THEN 1 ELSE 0 END");
        return new Reading(
                rows.and(fresh(from)),
                list,
                late.isEmpty()
                        ? null
                        : rows.selection()
                                .and("(" + String.join(" OR ", late) + ")")
                                .select(list),
                recent);
    }

    /** A column that was added with a default has a value in the old rows, which their files lack and no increment would read. */
    private void requireNoOlderValues(Input pinned, Projection projection) throws SQLException, IOException {
        BigDecimal last = start.last();
        for (Selected column : last == null ? List.<Selected>of() : projection.selected()) {
            if (landing.lacks(column.name())
                    && exists(pinned.selection()
                            .and("(" + check.is("<=", requireNonNull(last)) + " OR " + check.reference() + " IS NULL)")
                            .and(column.reference() + " IS NOT NULL"))) {
                throw XferException.failed(
                        input.name() + " has the new column " + column.name() + ", with values in rows that "
                                + landing.name()
                                + " has without it. It needs a full load, into another folder; or leave the column out with --columns.");
            }
        }
    }

    private void watchNumbering(Input pinned, RowHashes hashes) throws SQLException, IOException {
        Numbering numbering = new Numbering(check, pinned);
        Mark earlier = start.mark();
        if (!start.given() && earlier != null && earlier.witness() != null && start.last() != null) {
            numbering.requireSame(earlier.witness(), start.last(), hashes);
        }
        // A value that the user gave may be above every row, and then proves nothing.
        boolean wasRow = !reach.newest().isEmpty() || (earlier != null && earlier.witness() != null);
        witness = overlaps() || reach.upper() == null || !wasRow ? null : numbering.witness(reach.upper(), hashes);
    }

    /** Finds this run's gaps, and adds the rows that have come into earlier ones. Readers with snapshots of their own must not see more filled. */
    private Input withoutGaps(Input pinned, boolean oneMoment, List<String> late) throws SQLException, IOException {
        BigDecimal upper = reach.upper();
        BigDecimal last = start.last();
        Span fresh = upper == null || CheckColumn.same(upper, last)
                ? null
                : new Span(
                        last == null
                                ? check.lowest(pinned.selection()).orElse(upper).min(BigDecimal.ZERO)
                                : last.setScale(0, RoundingMode.FLOOR).add(BigDecimal.ONE),
                        upper);
        Gaps.Survey survey = Gaps.of(start.mark()).survey(check, pinned, fresh, options.overlapSeconds(), oneMoment);
        gaps = survey.left();
        if (!survey.filled().isEmpty()) {
            late.add(Span.anyOf(survey.filled(), check));
        }
        return oneMoment || gaps.newest().isEmpty()
                ? pinned
                : pinned.and("(" + check.reference() + " IS NULL OR NOT " + Span.anyOf(gaps.newest(), check) + ")");
    }

    /** The conditions for the rows of the last run's overlap. Those that have no hashes are read again only for a merge, which doubles nothing. */
    private List<String> readAgain(Start from, Mark.Window window, Input pinned, RowHashes hashes)
            throws SQLException, IOException {
        Overlap before = Overlap.of(window);
        boolean holds = window.sum() == null
                || before.holds(window.sum(), check, pinned.selection(), hashes.over(window.columns()));
        if (!holds && !merges) {
            throw XferException.failed("Rows of " + input.name() + " came or changed at or below "
                    + check.show(requireNonNull(before.summedTo())) + ", among more than " + Overlap.MAX_ROWS
                    + " that are too close in " + check.column().name()
                    + " to tell apart. It needs a full load, into another folder.");
        }
        BigDecimal floor = holds ? before.hashedAbove() : before.floor();
        return Stream.concat(
                        Stream.ofNullable(from.last())
                                .map(last -> "(" + (floor == null ? "" : check.is(">", floor) + " AND ")
                                        + check.is("<=", last) + ")"),
                        Stream.ofNullable(from.ahead()).map(ahead -> ahead.condition(check)))
                .toList();
    }

    /** A row with no value belongs to the first run, which has no lower bound. */
    private String fresh(Start from) {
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

    private boolean exists(Selection rows) throws SQLException {
        return Sql.exists(session.connection(), session.sampler().first(1, rows.select("1")));
    }

    /**
     * With no mark, the target may hold some of the rows from the given value on: those in the future, and under lastmodified those at the
     * value itself, since people pass the time of the newest row that they have. This makes up the mark that knows them.
     */
    private Start withRowsTaken(Input pinned, RowHashes hashes, Layout layout) throws IOException {
        BigDecimal below = start.last();
        if (below == null || !check.timed()) {
            return start;
        }
        BigDecimal last = CheckColumn.same(reach.upper(), below) ? below : below.add(Start.shift(options.mode()));
        List<Span> doubtful = Stream.of(CheckColumn.same(last, below) ? null : new Span(last, last), reach.ahead())
                .filter(Objects::nonNull)
                .toList();
        LongStream.Builder inSource = LongStream.builder();
        if (!doubtful.isEmpty()) {
            hashes.read(pinned.selection().and(Span.anyOf(doubtful, check)), inSource);
        }
        long[] sorted = inSource.build().sorted().toArray();
        RowSource kept =
                sorted.length == 0 ? null : landing.kept(hashes.projection().written(), layout);
        if (kept == null) {
            return start;
        }
        LongStream.Builder taken = LongStream.builder();
        hashes.read(kept, row -> {
            if (Arrays.binarySearch(sorted, row) >= 0) {
                taken.add(row);
            }
        });
        return new Start(
                mark(new Mark.Window(
                        below.toPlainString(),
                        identity,
                        Recent.encode(taken.build().toArray()),
                        null,
                        null,
                        null)),
                last,
                true);
    }

    Mark mark(List<ImportTask.Result> results) {
        String hashes = Recent.encode(LongStream.concat(
                        passedOver.build(), results.stream().flatMapToLong(result -> Recent.decode(result.hashes())))
                .toArray());
        return mark(
                overlaps()
                        ? new Mark.Window(
                                CheckColumn.text(overlap.floor()),
                                identity,
                                hashes,
                                CheckColumn.text(overlap.summedTo()),
                                sum,
                                nulls)
                        : null);
    }

    private Mark mark(Mark.@Nullable Window window) {
        BigDecimal upper = reach.upper();
        Span ahead = reach.ahead();
        return new Mark(
                scope.digested(),
                upper == null ? null : upper.add(Start.shift(options.mode())).toPlainString(),
                lastValue,
                gaps.newest().stream().map(Span::stored).toList(),
                gaps.packed(),
                window,
                ahead == null ? null : ahead.stored(),
                witness,
                Tracker.text(LocalDateTime.now(ZoneOffset.UTC)));
    }
}
