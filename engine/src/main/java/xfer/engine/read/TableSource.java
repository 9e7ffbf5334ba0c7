package xfer.engine.read;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.TableSchema;
import xfer.api.database.Selected;
import xfer.api.database.Session;
import xfer.api.database.TargetColumn;
import xfer.api.file.Layout;
import xfer.api.file.Leniency;
import xfer.api.pipeline.Contents;
import xfer.api.pipeline.Demand;
import xfer.api.pipeline.Source;
import xfer.engine.increments.Increment;
import xfer.engine.increments.IncrementBounds;
import xfer.engine.increments.Incremental;
import xfer.engine.schemas.Projection;
import xfer.engine.schemas.ReadRequest;
import xfer.engine.schemas.Relation;
import xfer.engine.schemas.Shapes;
import xfer.engine.splits.Splitting;
import xfer.values.text.Names;

/** A table or a query as a source: all of its rows, or those of an increment. */
public record TableSource(
        SourceDatabase database,
        ReadRequest request,
        Splitting splitting,
        Relation relation,
        Optional<IncrementBounds> increment)
        implements Source {
    /** The same rows, with flags of their own for the columns and the splits. */
    public TableSource reading(ReadRequest columns, Splitting splits) {
        return new TableSource(database, columns, splits, relation, increment);
    }

    /** Only the rows of an increment, if there is one. */
    public TableSource within(Optional<IncrementBounds> bounds) {
        return new TableSource(database, request, splitting, relation, bounds);
    }

    /** Finds the bounds of the next increment into a target, or what holds it up. */
    public Increment.Settled settle(Incremental options, Contents target) throws SQLException, IOException {
        return Increment.of(database.engine(), database.session(), relation, request.where(), options, target)
                .settle();
    }

    /** All of these rows, read with the same flags. */
    public TableSource whole(Relation rows) {
        return new TableSource(database, request, splitting, rows, Optional.empty());
    }

    @Override
    public String name() {
        return relation.name();
    }

    @Override
    public String origin() {
        return relation.origin(database.engine().endpoints().source());
    }

    @Override
    public Optional<TableSchema> schema() throws SQLException {
        return Optional.of(schema(declared()));
    }

    TableSchema schema(Projection projection) {
        return new TableSchema(name(), origin(), projection.written(), relation.primaryKey());
    }

    public Projection declared() throws SQLException {
        return Projection.declared(relation, request, database.session());
    }

    @Override
    public TableScan scan(Demand demand) throws IOException, SQLException {
        if (demand instanceof Demand.Packed packed) {
            String columns = database.session().each(packed.columns(), "@", ", ");
            return scan(
                    new Projection(
                            List.of(new Selected(Demand.Packed.ROW, columns, columns)), List.of(Demand.Packed.ROW)),
                    ZoneOffset.UTC);
        }
        return demand instanceof Demand.Stored stored ? stored(stored) : matched((Demand.Columns) demand);
    }

    /** A scan in columns that the caller has chosen. */
    public TableScan scan(Projection projection, ZoneId zone) {
        return new TableScan(this, projection, zone);
    }

    private TableScan stored(Demand.Stored demand) throws IOException, SQLException {
        Layout layout = demand.layout();
        Projection projection = new Shapes(
                        relation, database.session(), database.engine().format(layout), layout)
                .into(demand.contents(), request, database.engine())
                .without(unwanted(demand.contents()));
        return scan(
                projection,
                projection.zoned() && !layout.sqoopTypes() ? database.session().zone() : ZoneId.systemDefault());
    }

    /** The invisible columns to leave out. If the sink's rows lack them, new rows do too. */
    private List<String> unwanted(Contents target) throws IOException {
        List<String> lacking = new ArrayList<>();
        for (String name : relation.invisible(request)) {
            if (target.lacks(name) || target.holdsUnnamedRows()) {
                lacking.add(name);
            }
        }
        if (!lacking.isEmpty()) {
            database.engine()
                    .notes()
                    .add("Invisible columns were left out, since " + target.name() + " does not have them: "
                            + String.join(", ", lacking) + ".");
        }
        return lacking;
    }

    /** Each column goes to the one of its name. Times that gain or lose a zone on the way are in UTC, wherever xfer runs. */
    private TableScan matched(Demand.Columns demand) throws SQLException {
        List<Selected> selected = new ArrayList<>();
        List<Column> written = new ArrayList<>();
        Set<String> filled = new HashSet<>();
        for (Selected own : declared().selected()) {
            TargetColumn target = Names.findHeader(own.name(), demand.targets(), TargetColumn::name)
                    .filter(found -> filled.add(found.name()))
                    .orElseThrow(() -> XferException.failed("The target has no column for " + own.name()
                            + ". Add it there, or leave it out with --columns."));
            if (!target.is(TargetColumn.Trait.GENERATED)) {
                boolean alike = demand.leniency().contains(Leniency.KEEP_MISFITS)
                        && own.column().sqlType().equals(target.column().sqlType());
                Selected read = readFor(own, target.column(), alike);
                selected.add(read);
                written.add(
                        alike
                                ? new Column(
                                        target.name(),
                                        read.column().type(),
                                        read.column().sqlType())
                                : target.is(TargetColumn.Trait.UNTYPED)
                                        ? target.column().as(own.column().type())
                                        : target.column());
            }
        }
        return scan(new Projection(selected, written), ZoneOffset.UTC);
    }

    /** How a column is read for one of another database. It is alike if both are of one product, and declare the same type. */
    public Selected readFor(Selected own, Column other, boolean alike) {
        Session session = database.session();
        return alike ? session.asStored(own) : other.kind() == Kind.BINARY ? session.asBytes(own) : own;
    }
}
