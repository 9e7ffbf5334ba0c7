package xfer.engine.read;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.RowSource;
import xfer.api.data.TableSchema;
import xfer.api.database.Endpoint;
import xfer.api.database.Selection;
import xfer.api.database.Snapshot;
import xfer.api.database.Table;
import xfer.api.database.TargetColumn;
import xfer.api.database.Watermarks;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Footprint;
import xfer.api.pipeline.ResumableScan;
import xfer.api.pipeline.Split;
import xfer.api.pipeline.WritePlan;
import xfer.engine.increments.IncrementBounds;
import xfer.engine.increments.IncrementReading;
import xfer.engine.schemas.Projection;
import xfer.engine.schemas.Relation;
import xfer.engine.splits.QuerySplit;
import xfer.engine.splits.Splitter;
import xfer.values.sql.Sql;
import xfer.values.text.Secrets;

/** The rows of a table or a query, as statements that share a snapshot. */
public final class TableScan implements ResumableScan {
    /** The most files among which one statement's rows are dealt. */
    private static final int MAX_OPEN_FILES = 64;

    private final TableSource source;
    private final SourceDatabase database;
    private final Projection projection;
    private final ZoneId zone;

    /** The selection that the splits were cut from, and how an increment is read, once they are planned. */
    private record Planned(Selection whole, Optional<IncrementReading> increment) {}

    private @Nullable Planned planned;

    TableScan(TableSource source, Projection projection, ZoneId zone) {
        this.source = source;
        this.database = source.database();
        this.projection = projection;
        this.zone = zone;
    }

    public Projection projection() {
        return projection;
    }

    @Override
    public TableSchema schema() {
        return source.schema(projection);
    }

    @Override
    public ZoneId zone() {
        return zone;
    }

    @Override
    public List<String> key() {
        String column = source.splitting().column();
        return column != null ? List.of(column) : source.relation().primaryKey();
    }

    @Override
    public boolean nullable(String column) throws SQLException {
        return !(source.relation().definition() instanceof Relation.Named named)
                || database.session().catalog().columns(named.table()).stream()
                        .noneMatch(own -> own.name().equals(column) && own.is(TargetColumn.Trait.NOT_NULL));
    }

    @Override
    public boolean lacks(String column) throws SQLException {
        return !source.relation().columnNames(database.session()).contains(column);
    }

    @Override
    public Optional<RowSource> preview(List<Integer> columns) {
        return Optional.of(projection
                .picked(columns, columns.stream().map(projection.written()::get).toList())
                .rows(database.session(), source.relation().selection(), zone));
    }

    @Override
    public List<Split> splits(WritePlan plan) throws IOException, SQLException {
        if (database.plansResumable()) {
            return cut(plan, Optional.empty()).splits();
        }
        Projection picked = projection.picked(plan.picks(), plan.columns());
        Optional<IncrementReading> increment =
                reading(source.increment(), picked, plan, database.consistency().equals(Snapshot.ONE_MOMENT));
        return splits(database.split(source, rows(increment), picked.selectList()), increment, picked, plan);
    }

    /** An increment keeps the bounds of its first run, and is read as if no snapshot were shared. */
    @Override
    public Cut cut(WritePlan plan, Optional<Course> earlier) throws IOException, SQLException {
        Projection picked = projection.picked(plan.picks(), plan.columns());
        Optional<IncrementReading> increment = reading(
                source.increment().map(bounds -> earlier.map(bounds::following).orElse(bounds)), picked, plan, false);
        Optional<Splitter.Splits> keyed = database.splitByKey(
                source, rows(increment), picked, earlier.filter(Course::keyed).map(Course::cuts));
        Splitter.Splits splits =
                keyed.isPresent() ? keyed.get() : database.split(source, rows(increment), picked.selectList());
        Endpoint endpoint = database.engine().endpoints().source();
        Relation relation = source.relation();
        return new Cut(
                splits(splits, increment, picked, plan),
                new Course(
                        digest(
                                source.origin(),
                                Secrets.withoutSettings(endpoint.url()),
                                endpoint.user(),
                                endpoint.setting(Endpoint.ENCODING)),
                        generation(earlier),
                        digest(picked.selectList(), picked.read(), relation.primaryKey()),
                        digest(
                                relation.selection(),
                                source.splitting().column(),
                                source.splitting().boundaryQuery(),
                                ZoneId.systemDefault(),
                                increment.map(IncrementReading::choice)),
                        keyed.isPresent(),
                        keyed.map(Splitter.Splits::cuts).orElse(List.of()),
                        increment.map(IncrementReading::next).orElse(null),
                        increment.map(IncrementReading::filled).orElse(List.of())));
    }

    private static String digest(@Nullable Object... terms) {
        return Secrets.digest(Arrays.toString(terms));
    }

    /** The table's generation. It stays that of the earlier course unless the table has been emptied or made again since. */
    private String generation(Optional<Course> earlier) throws SQLException {
        Table table = source.relation().table().filter(found -> !found.view()).orElse(null);
        Watermarks marks = database.session().watermarks();
        return table == null
                ? ""
                : earlier.isPresent() && marks.outlasts(table, earlier.get().storage())
                        ? earlier.get().storage()
                        : marks.generation(table);
    }

    private Optional<IncrementReading> reading(
            Optional<IncrementBounds> bounds, Projection picked, WritePlan plan, boolean oneMoment)
            throws IOException, SQLException {
        return bounds.isEmpty()
                ? Optional.empty()
                : Optional.of(bounds.get()
                        .reading(
                                database.pinned(source.relation()),
                                plan.transactional() ? picked.asRead() : picked,
                                plan,
                                oneMoment));
    }

    private Relation rows(Optional<IncrementReading> increment) {
        return increment.map(IncrementReading::fresh).orElseGet(() -> database.pinned(source.relation()));
    }

    private List<Split> splits(
            Splitter.Splits splits, Optional<IncrementReading> increment, Projection picked, WritePlan plan) {
        planned = new Planned(splits.whole(), increment);
        String columns = increment.map(IncrementReading::columns).orElse(picked.selectList());
        int dealt = splits.dealt() && plan.filePerPart() ? Math.min(splits.files(), MAX_OPEN_FILES) : 1;
        Footprint footprint =
                database.footprint(splits.estimate().rows() / splits.parts().size());
        List<Split> all = new ArrayList<>();
        for (Selection part : splits.parts()) {
            QuerySplit query = new QuerySplit(part.select(columns), picked.read(), dealt, footprint);
            all.add(increment.isEmpty() ? query : increment.get().split(query, all.size(), plan));
        }
        all.addAll(Collections.nCopies(splits.files() - dealt * all.size(), new Split.Empty()));
        return all;
    }

    @Override
    public Checkpoint finish(List<Split.Summary> summaries, long rows) throws SQLException {
        Planned read = requireNonNull(planned);
        long late = IncrementReading.lateRows(summaries);
        if (late > 0) {
            database.engine().notes().add("Rows that were committed late, below the last value: " + late + ".");
        }
        long expected = database.validates() ? Sql.count(database.session(), read.whole()) : rows - late;
        if (expected != rows - late) {
            throw XferException.failed("Validation failed: " + source.name() + " has " + expected + " rows, but "
                    + (rows - late) + " were read. Nothing was committed.");
        }
        return new Checkpoint(
                read.increment().map(increment -> increment.mark(summaries)).orElse(null));
    }
}
