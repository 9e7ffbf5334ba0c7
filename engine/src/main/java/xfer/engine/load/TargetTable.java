package xfer.engine.load;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.TableSchema;
import xfer.api.database.Counts;
import xfer.api.database.Load;
import xfer.api.database.Loader;
import xfer.api.database.Selection;
import xfer.api.database.Session;
import xfer.api.database.Table;
import xfer.api.database.TargetColumn;
import xfer.api.pipeline.Source;
import xfer.engine.schemas.Relation;
import xfer.values.Cast;
import xfer.values.sql.Sql;
import xfer.values.sql.TableName;
import xfer.values.text.Names;

/** The table that a load fills, with the statements that run before and after the load. All are in the leader's transaction. */
final class TargetTable {
    private final Session session;
    private final Loader loader;
    private final LoadRequest request;
    private final String name;
    private final Source source;
    private final Table table;
    private final @Nullable Table staging;
    private final boolean created;

    TargetTable(Session session, LoadRequest request, LoadRequest.IntoTable into, Source source)
            throws SQLException, IOException {
        this.session = session;
        this.loader = session.loader();
        this.request = request;
        this.name = into.name();
        this.source = source;
        Optional<Table> existing = find();
        this.created = existing.isEmpty();
        if (!created && request.has(LoadRequest.Option.ONLY_NEW)) {
            throw XferException.failed("Table " + name
                    + " already exists in the target. Pass --replace to swap its rows, or --append to add to them.");
        }
        this.staging = into.stagingTable() == null ? null : session.table(request.schema(), into.stagingTable());
        this.table = created
                ? create()
                : Relation.isOwnRows(source.origin()) ? session.ownRows(existing.get()) : existing.get();
        if (staging != null && staging.sql().equals(table.sql())) {
            throw XferException.usage(
                    "--staging-table names the target itself. Name another table, or drop the flag: an export is all or nothing without it.");
        }
    }

    private Optional<Table> find() throws SQLException {
        try {
            return Optional.of(session.table(request.schema(), name));
        } catch (XferException e) {
            if (e.category() != XferException.Category.NO_SUCH_TABLE || !request.has(LoadRequest.Option.CREATE)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Gives a table that was made its name, after the commit. */
    void publish() throws SQLException {
        if (created) {
            session.ddl().publish(table, TableName.of(request.schema(), name).name());
        }
    }

    /** Makes the table, with the source's primary key. The columns by which an update finds its rows get a key too. */
    private Table create() throws SQLException, IOException {
        TableSchema schema = source.schema()
                .orElseThrow(() -> XferException.failed("--create-table needs column types, but " + source.name()
                        + " has neither a manifest nor typed files. Create the table first."));
        List<Column> own = schema.columns();
        List<Column> columns = request.columns().isEmpty()
                ? own
                : request.columns().stream()
                        .map(name -> Names.column("--columns", name, own, Column::name))
                        .toList();
        List<Column> primary =
                names(columns).containsAll(schema.primaryKey()) ? named(schema.primaryKey(), columns) : List.of();
        List<Column> updating = named(request.updateKeys(), columns);
        List<Column> key = primary.isEmpty() ? updating : primary;
        List<Column> unique = updating.containsAll(key) ? List.of() : updating;
        String definitions = columns.stream()
                .map(column -> session.quote(column.name()) + " "
                        + session.ddl().sqlType(column, key.contains(column) ? key : updating))
                .collect(joining(", "));
        TableName typed = TableName.of(request.schema(), name);
        return session.ddl()
                .create(
                        typed.schema(),
                        typed.name(),
                        definitions
                                + (key.isEmpty() ? "" : ", PRIMARY KEY (" + quoted(names(key)) + ")")
                                + (unique.isEmpty() ? "" : ", UNIQUE (" + quoted(names(unique)) + ")"));
    }

    private static List<Column> named(List<String> names, List<Column> columns) {
        return names.stream()
                .map(name -> Names.column("--update-key", name, columns, Column::name))
                .toList();
    }

    private static List<String> names(List<Column> columns) {
        return columns.stream().map(Column::name).toList();
    }

    private String quoted(List<String> names) {
        return names.stream().map(session::quote).collect(joining(", "));
    }

    Table table() {
        return table;
    }

    /** The table that the records are written to: the user's staging table, or else the target. */
    Table loaded() {
        return staging != null ? staging : table;
    }

    boolean created() {
        return created;
    }

    /** Whether the rows appear at once, even if the load itself commits as it goes. */
    boolean staged() {
        return staging != null;
    }

    long count() throws SQLException {
        return Sql.number(session.connection(), "SELECT COUNT(*) FROM " + table.rows());
    }

    void beforeLoad(Load load) throws SQLException, IOException {
        if (request.has(LoadRequest.Option.REPLACE) && source.unfinished()) {
            throw XferException.failed(
                    source.name()
                            + " has _temporary but no _SUCCESS, so its job has not finished, and --replace would swap the table for a part of its rows. Run that job to its end first.");
        }
        if (staging != null) {
            requireAlike(staging, load);
        }
        if (staging != null && request.has(LoadRequest.Option.CLEAR_STAGING)) {
            deleteAll(staging, "--clear-staging-table");
        } else if (staging != null
                && Sql.exists(session.connection(), session.sampler().first(1, "SELECT 1 FROM " + staging.sql()))) {
            throw XferException.failed(
                    "Staging table " + staging.name() + " is not empty. Empty it, or pass --clear-staging-table.");
        }
        if (request.has(LoadRequest.Option.REPLACE) && staging == null) {
            replace();
        }
    }

    /**
     * Fails unless the staging table holds every value that the target does, since values are checked only against the target's
     * types.
     */
    private void requireAlike(Table stage, Load load) throws SQLException {
        Map<String, TargetColumn> staged =
                session.catalog().columns(stage).stream().collect(toMap(TargetColumn::name, column -> column));
        for (TargetColumn own : session.catalog().columns(table)) {
            TargetColumn other = staged.get(own.name());
            if (other != null && load.names().contains(own.name()) && !holds(other, own)) {
                throw XferException.failed(
                        "Column " + own.name() + " has another type in staging table " + stage.name() + " than in "
                                + table.name()
                                + ", which could change its values. Make them alike, or drop --staging-table: an export is all or nothing without it.");
            }
        }
    }

    private static boolean holds(TargetColumn staged, TargetColumn own) {
        Column wide = staged.column();
        Column column = own.column();
        if (wide.type().equals(column.type()) && staged.declaration().equals(own.declaration())) {
            return true;
        }
        return switch (column.kind()) {
            // Text that is too long for a plain column is refused, and never cut.
            case STRING, BINARY ->
                wide.kind() == column.kind()
                        && Stream.of(wide, column)
                                .allMatch(each -> each.sqlType().matches(".*(text|blob|var(char|ying|binary)).*"));
            default -> wide.sqlType().equals(column.sqlType()) && Cast.holds(wide.type(), column.type());
        };
    }

    /** Returns notes for the user. */
    List<String> afterLoad(Load load, Counts counts) throws SQLException, IOException {
        if (request.has(LoadRequest.Option.REPLACE)
                && counts.written() == 0
                && (counts.rejected() > 0 || !source.emptyForGood())) {
            throw XferException.failed((counts.rejected() > 0
                            ? "All records of " + source.name() + " are bad"
                            : source.name() + " has no records, and no sign of a run that finished with none")
                    + ", so --replace would only empty " + table.name() + ". "
                    + (counts.rejected() > 0
                            ? "Drop --reject-dir to see the first reason."
                            : "If that is meant, name a folder with a file _SUCCESS in it."));
        }
        if (staging != null) {
            if (request.has(LoadRequest.Option.REPLACE)) {
                replace();
            }
            loader.apply(Load.insert(table, load.columns()), Selection.of(staging.sql()), "", counts.written());
            deleteAll(staging, "--staging-table");
        }
        return load.action() == Load.Action.UPDATE ? List.of() : loader.advanceSequences(table, load.columns());
    }

    private void replace() throws SQLException {
        loader.lockForReplacing(table);
        deleteAll(table, "--replace");
    }

    private void deleteAll(Table emptied, String flag) throws SQLException {
        List<String> children = session.catalog().cascades(emptied);
        if (!children.isEmpty()) {
            throw XferException.failed(flag + " would delete the rows of " + emptied.name()
                    + ", and that cascades into " + String.join(", ", children)
                    + ". Use --update-key with --update-mode allowinsert instead.");
        }
        loader.deleteAll(emptied);
    }
}
