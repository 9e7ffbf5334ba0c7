package xfer.engine.read;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Set;
import xfer.api.XferException;
import xfer.api.database.Database;
import xfer.api.database.Sampler;
import xfer.api.database.Selection;
import xfer.api.database.Session;
import xfer.api.database.SessionPool;
import xfer.api.database.Snapshot;
import xfer.api.pipeline.Footprint;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Plan;
import xfer.engine.pipeline.ReadTransaction;
import xfer.engine.schemas.Projection;
import xfer.engine.schemas.ReadRequest;
import xfer.engine.schemas.Relation;
import xfer.engine.splits.Pace;
import xfer.engine.splits.Splitter;
import xfer.engine.splits.Splitting;

/** The database that a pipeline reads: its leading session and then, once that is fixed, the snapshot of all its sources. */
public final class SourceDatabase implements ReadTransaction, AutoCloseable {
    private static final int ROWS_MEASURED = 20;

    private final Engine engine;
    private final ReadRequest request;

    private final Set<ReadOption> options;
    private final SessionPool.Loan leader;
    private Splitting splitting;
    private List<Selection> selections = List.of();
    private Snapshot snapshot;
    private int readers;
    private boolean clockBound;

    public SourceDatabase(Engine engine, ReadRequest request, Splitting splitting, Set<ReadOption> options) {
        this.engine = engine;
        this.request = request;
        this.splitting = splitting;
        this.options = options;
        this.leader = engine.open(Database.Access.READ);
        this.snapshot = unfrozen();
    }

    /** Takes a snapshot, as {@link Session#snapshot} does. */
    @FunctionalInterface
    public interface Snapshots {
        Snapshot take(List<Selection> sources, int readers) throws SQLException;
    }

    private Snapshot unfrozen() {
        return Snapshot.of(
                leader.session(),
                () -> engine.connect(Database.Access.READ),
                "no shared snapshot: each split is its own");
    }

    public Session session() {
        return leader.session();
    }

    public ReadRequest request() {
        return request;
    }

    public List<Relation> relations() throws SQLException {
        return Relation.of(request, session(), engine.run());
    }

    /** The relations, of which there has to be one. An empty schema is most often the wrong one. */
    public List<Relation> someRelations() throws SQLException {
        List<Relation> relations = relations();
        if (relations.isEmpty()) {
            throw XferException.failed(
                    "There is no table to read in " + engine.endpoints().source() + ". Check --connect and --schema.");
        }
        return relations;
    }

    public boolean sharesSnapshot() {
        return !options.contains(ReadOption.NO_SNAPSHOT)
                && (!engine.backends().forced() || session().exportsSnapshots());
    }

    /** Keeps to one reader unless the user asked for more, since one writer fills an index fastest in that order. Comes before the snapshot. */
    public void feedOneWriter() {
        splitting = options.contains(ReadOption.MATCH_WRITERS) ? splitting.among(1) : splitting;
    }

    /** Fixes the moment in which these are read. */
    public void freeze(List<Relation> relations) throws SQLException {
        freeze(relations, session()::snapshot);
    }

    public void freeze(List<Relation> relations, Snapshots snapshots) throws SQLException {
        boolean dryRun = options.contains(ReadOption.DRY_RUN);
        engine.run().progress().expect(relations.size());
        int mappers = splitting.mappers();
        readers = dryRun ? mappers : Engine.connections(session(), mappers);
        if (!sharesSnapshot() || relations.isEmpty()) {
            return;
        }
        selections = relations.stream().map(Relation::selection).toList();
        snapshot = snapshots.take(selections, dryRun ? 1 : readers);
        if (engine.backends().forced() && snapshot.token() == null) {
            throw XferException.failed(
                    "Tasks on the cluster cannot share a snapshot of this source. Use --backend local, or pass --no-snapshot.");
        }
        readers = snapshot.readers(readers);
        snapshot.notes().forEach(engine.notes()::add);
    }

    /** Lets the session ask about several relations at once, before each is planned. */
    public void anticipate(List<Relation> relations) throws SQLException {
        if (relations.size() > 1) {
            session()
                    .anticipate(relations.stream()
                            .flatMap(each -> each.table().stream())
                            .toList());
        }
    }

    /** Lets the moment go, so that another can be fixed. */
    public void thaw() throws SQLException {
        snapshot.close();
        snapshot = unfrozen();
        selections = List.of();
        session().rollback();
    }

    public TableSource source(Relation relation) {
        return new TableSource(this, request, splitting, relation, Optional.empty());
    }

    public String consistency() {
        return snapshot.consistency();
    }

    public Engine engine() {
        return engine;
    }

    /** The reading of so many of its rows. */
    public Footprint footprint(long rows) {
        return Footprint.ofDatabase(engine.endpoints().source().address(), rows);
    }

    boolean validates() {
        return options.contains(ReadOption.VALIDATE);
    }

    /** The relation as of the snapshot. */
    Relation pinned(Relation relation) {
        return new Relation(relation.name(), snapshot.pin(relation.selection()), relation.definition());
    }

    /** Cuts a selection from the relation into splits. */
    Splitter.Splits split(TableSource source, Relation rows, String selectList) throws SQLException {
        Relation written = source.relation();
        Splitting how = splitting(source);
        Splitter.Splits splits = split(written, rows, selectList, how.fewestRows() > 0 ? how.among(1) : how);
        long worthwhile =
                how.fewestRows() > 0 ? Math.min(how.mappers(), splits.estimate().rows() / how.fewestRows()) : 1;
        clockBound |= splits.estimate().clockBound();
        return worthwhile > 1 ? split(written, rows, selectList, how.among((int) worthwhile)) : splits;
    }

    private Splitting splitting(TableSource source) {
        return source.splitting().among(Math.min(source.splitting().mappers(), splitting.mappers()));
    }

    private Splitter.Splits split(Relation written, Relation rows, String selectList, Splitting how)
            throws SQLException {
        return new Splitter(
                        session(),
                        rows,
                        written.written(how.column()),
                        how,
                        sharesSnapshot() ? Splitter.Span.ONE_SNAPSHOT : Splitter.Span.ONE_RUN,
                        Optional.empty(),
                        engine.run())
                .split(selectList);
    }

    /**
     * Cuts it by a key, into splits that are small enough to lose. Empty if it has no key, or if its rows may differ from one statement to
     * the next. The primary key comes before a column that the user named, whose values may change between two runs.
     */
    Optional<Splitter.Splits> splitByKey(
            TableSource source, Relation rows, Projection picked, Optional<List<List<String>>> earlier)
            throws SQLException, IOException {
        Splitting asked = splitting(source);
        boolean primary = !rows.primaryKey().isEmpty();
        Splitting how = primary && asked.boundaryQuery() == null && asked.limit() == 0 ? asked.byPrimaryKey() : asked;
        if (!primary && how.column() == null) {
            return Optional.empty();
        }
        String written = source.relation().written(how.column());
        Sampler.Estimate estimate = session().sampler().estimate(rows.selection(), picked.selectList(), written);
        if (estimate.unrepeatable() != null) {
            return Optional.empty();
        }
        long usual = how.fewestRows() > 0 ? Math.min(how.mappers(), estimate.rows() / how.fewestRows()) : how.mappers();
        int count = earlier.isPresent()
                ? earlier.get().size() + 1
                : (int) Math.max(
                        usual,
                        new Pace(how.mappers(), engine.limits())
                                .splits(estimate.rows(), rowBytes(rows, picked, estimate)));
        clockBound |= estimate.clockBound();
        Splitter.Splits splits = new Splitter(
                        session(), rows, written, how.among(count), Splitter.Span.SEVERAL_RUNS, earlier, engine.run())
                .split(picked.selectList());
        return Optional.of(splits).filter(found -> !found.cuts().isEmpty());
    }

    /** The size of a table's first rows. A view's or a query's might take as long to get as all of them. */
    private long rowBytes(Relation rows, Projection picked, Sampler.Estimate estimate)
            throws SQLException, IOException {
        LongSummaryStatistics sizes = new LongSummaryStatistics();
        if (estimate.rows() > ROWS_MEASURED
                && rows.table().filter(table -> !table.view()).isPresent()) {
            String sql = Selection.of(rows.selection().from()).select(picked.selectList());
            long cellBytes = (long) Long.BYTES * picked.read().size();
            Session session = session();
            session.read(
                    session.sampler().first(ROWS_MEASURED, sql),
                    picked.read(),
                    batch -> sizes.accept(batch.heap.length + batch.rows * cellBytes));
        }
        return Math.max(1, sizes.getSum() / ROWS_MEASURED);
    }

    boolean plansResumable() {
        return options.containsAll(Set.of(ReadOption.RESUME, ReadOption.DRY_RUN));
    }

    @Override
    public Optional<Snapshot> snapshot() {
        return Optional.of(snapshot);
    }

    @Override
    public Plan plan(String title, List<Plan.Transfer> transfers) {
        boolean oneClock = sharesSnapshot() && clockBound;
        if (oneClock && splitting.mappers() > 1) {
            engine.notes()
                    .add(
                            "One connection read all the splits, since the SQL may read the clock, which differs between connections.");
        } else if (readers < splitting.mappers()) {
            engine.notes()
                    .add(
                            "No more than " + readers
                                    + " of the splits were read at once, to leave the server connections and locks for others.");
        }
        return new Plan(title, snapshot.token(), selections, oneClock ? 1 : readers, transfers);
    }

    @Override
    public boolean shareable() {
        return snapshot.token() != null || options.contains(ReadOption.NO_SNAPSHOT);
    }

    @Override
    public boolean namesTables() {
        return request.all();
    }

    @Override
    public void verify() throws SQLException {
        snapshot.verify();
    }

    @Override
    public void release() {
        close();
    }

    @Override
    public void close() {
        snapshot.close();
        leader.close();
    }
}
