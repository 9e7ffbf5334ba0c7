package xfer.engine.load;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.database.Endpoint;
import xfer.api.database.Load;
import xfer.api.database.Session;
import xfer.api.database.Table;
import xfer.api.database.TargetCatalog;
import xfer.api.database.TargetColumn;
import xfer.api.file.Leniency;
import xfer.api.pipeline.Demand;
import xfer.api.pipeline.Source;
import xfer.values.text.JdbcUrls;
import xfer.values.text.Names;
import xfer.values.text.Sets;

/**
 * The columns of a table, or the parameters of a procedure, that a load fills.
 *
 * @param table empty for a procedure
 * @param call the statement that calls it
 * @param all every column, of which {@code targets} are those that the user listed
 */
record Destination(
        Session session,
        LoadRequest request,
        Optional<TargetTable> table,
        @Nullable String call,
        List<TargetColumn> all,
        List<TargetColumn> targets,
        Set<Leniency> leniency) {
    static Destination of(
            Session session, LoadRequest request, Optional<TargetTable> table, Source source, Endpoint endpoint)
            throws SQLException {
        TargetCatalog catalog = session.catalog();

        TargetCatalog.Procedure procedure = table.isEmpty()
                ? catalog.procedure(request.schema(), request.target().name())
                : null;
        List<TargetColumn> all = procedure != null
                ? procedure.parameters()
                : catalog.columns(table.orElseThrow().table());
        List<TargetColumn> targets = request.columns().isEmpty()
                ? all
                : request.columns().stream()
                        .map(name -> Names.column("--columns", name, all, TargetColumn::name))
                        .toList();
        if (Set.copyOf(targets).size() < targets.size()) {
            throw XferException.usage("--columns names a column twice.");
        }
        boolean fromOwnKind = source.origin().startsWith(JdbcUrls.scheme(endpoint.url()));
        return new Destination(
                session,
                request,
                table,
                procedure == null ? null : procedure.sql(),
                all,
                targets,
                Sets.of(Map.of(
                        Leniency.ROUND,
                        request.has(LoadRequest.Option.ROUND),
                        Leniency.KEEP_MISFITS,
                        fromOwnKind && catalog.storesMisfits(),
                        Leniency.SKIP_BLANK_RECORDS,
                        targets.stream().anyMatch(target -> target.is(TargetColumn.Trait.NOT_NULL)))));
    }

    Demand demand() throws SQLException {
        boolean zoned = targets.stream()
                .map(target -> target.column().kind())
                .anyMatch(kind -> kind == Kind.INSTANT || kind == Kind.TIMESTAMP);
        Demand.Choice unlisted = table.isPresent() ? Demand.Choice.ALL : Demand.Choice.PARAMETERS;
        return new Demand.Columns(
                targets,
                request.columns().isEmpty() ? unlisted : Demand.Choice.LISTED,
                zoned ? session.zone() : ZoneId.systemDefault(),
                leniency);
    }

    /** For those of the columns that the source has values for. */
    Load load(List<Column> columns) {
        if (table.isEmpty()
                && !columns.equals(all.stream().map(TargetColumn::column).toList())) {
            throw XferException.failed("The records must hold all the parameters of "
                    + request.target().name() + ", and --columns must list them in order.");
        }
        List<String> keys = request.updateKeys().stream()
                .map(name -> Names.column("--update-key", name, columns, Column::name)
                        .name())
                .toList();
        Load.Action update = request.has(LoadRequest.Option.UPSERT) ? Load.Action.UPSERT : Load.Action.UPDATE;
        Load.Action action = table.isEmpty() ? Load.Action.CALL : keys.isEmpty() ? Load.Action.INSERT : update;
        List<TargetColumn> loaded = columns.stream()
                .map(column ->
                        Names.find(column.name(), targets, TargetColumn::name).orElseThrow())
                .toList();
        return new Load(
                action,
                table.isPresent() ? new Load.Into(table.get().loaded()) : new Load.Call(requireNonNull(call)),
                columns,
                keys,
                loaded.stream().map(TargetColumn::declaration).toList(),
                loaded.stream()
                        .filter(target -> action == Load.Action.UPSERT
                                && keys.contains(target.name())
                                && !target.is(TargetColumn.Trait.COUNTER))
                        .map(TargetColumn::name)
                        .toList());
    }

    TableWrites.Atomicity atomicity() throws SQLException {
        if (table.isEmpty()
                || (session.catalog().rollsBack(table.get().table())
                        && (!table.get().staged()
                                || session.catalog().rollsBack(table.get().loaded())))) {
            return request.atomic() ? TableWrites.Atomicity.ALL_OR_NOTHING : TableWrites.Atomicity.BY_SEGMENT;
        }
        if (request.atomic() && !table.get().created()) {
            throw cannotRollBack(request.target().name());
        }
        return TableWrites.Atomicity.NONE;
    }

    static void requireRollback(Session session, Table table) throws SQLException {
        if (!session.catalog().rollsBack(table)) {
            throw cannotRollBack(table.name());
        }
    }

    private static XferException cannotRollBack(String table) {
        return XferException.failed(
                "Table " + table
                        + " cannot roll back, so a failure would leave part of the rows in it. Change its engine to InnoDB, or export with --no-atomic to accept that.");
    }
}
