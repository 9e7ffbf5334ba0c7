package xfer.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.core.Names;
import xfer.core.XferException;
import xfer.core.data.Cast;
import xfer.core.data.Column;
import xfer.core.db.Session;
import xfer.core.db.Sql;
import xfer.core.db.Table;
import xfer.core.db.TableName;
import xfer.core.file.Manifest;
import xfer.core.load.Counts;
import xfer.core.load.Load;
import xfer.core.load.Loader;

/** The table of an export, and the statements round its load, all in the leader's transaction. */
final class Destination {
    private final Session session;
    private final Loader loader;
    private final ExportRequest request;
    private final Sources sources;
    private final Table table;
    private final @Nullable Table staging;
    private final boolean created;

    Destination(Session session, ExportRequest request, Sources sources) throws SQLException, IOException {
        this.session = session;
        this.loader = session.loader();
        this.request = request;
        this.sources = sources;
        Optional<Table> existing = find(requireNonNull(request.table()));
        this.created = existing.isEmpty();
        this.staging = request.staging().table() == null
                ? null
                : session.table(request.schema(), request.staging().table());
        this.table = existing.isEmpty()
                ? create()
                : Input.isOwnRows(sources.manifest()) ? session.ownRows(existing.get()) : existing.get();
        if (staging != null && staging.sql().equals(table.sql())) {
            throw XferException.usage(
                    "--staging-table names the target itself. Name another table, or drop the flag: an export is all or nothing without it.");
        }
    }

    private Optional<Table> find(String name) throws SQLException {
        try {
            return Optional.of(session.table(request.schema(), name));
        } catch (XferException e) {
            if (e.category() != XferException.Category.NO_SUCH_TABLE || !request.create()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Of a table that is made. */
    TableName name() {
        return TableName.of(request.schema(), requireNonNull(request.table()));
    }

    /** It gets the source's primary key. The columns that an update finds its rows by get a key too. */
    private Table create() throws SQLException, IOException {
        List<Column> own = sources.allColumns()
                .orElseThrow(() -> XferException.failed("--create-table needs column types, but " + sources.path()
                        + " has neither a manifest nor typed files. Create the table first."));
        List<Column> columns = request.columns().isEmpty()
                ? own
                : request.columns().stream()
                        .map(name -> Names.column("--columns", name, own, Column::name))
                        .toList();
        Manifest manifest = sources.manifest();
        List<Column> primary = manifest != null && names(columns).containsAll(manifest.primaryKey())
                ? named(manifest.primaryKey(), columns)
                : List.of();
        List<Column> updating = named(request.updateKeys(), columns);
        List<Column> key = primary.isEmpty() ? updating : primary;
        List<Column> unique = updating.containsAll(key) ? List.of() : updating;
        String definitions = columns.stream()
                .map(column -> session.quote(column.name()) + " "
                        + loader.sqlType(column, key.contains(column) ? key : updating))
                .collect(joining(", "));
        return loader.create(
                name().schema(),
                name().name(),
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

    /** Where the records are written first. */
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
        if (request.replace() && sources.unfinished()) {
            throw XferException.failed(
                    sources.path()
                            + " has _temporary but no _SUCCESS, so its job has not finished, and --replace would swap the table for a part of its rows. Run that job to its end first.");
        }
        if (staging != null) {
            requireAlike(staging, load);
        }
        if (staging != null && request.staging().clear()) {
            deleteAll(staging, "--clear-staging-table");
        } else if (staging != null
                && Sql.exists(session.connection(), session.sampler().first(1, "SELECT 1 FROM " + staging.sql()))) {
            throw XferException.failed(
                    "Staging table " + staging.name() + " is not empty. Empty it, or pass --clear-staging-table.");
        }
        if (request.replace() && staging == null) {
            replace();
        }
    }

    /** Values are checked against the target's types, so the staging table must hold whatever those do. */
    private void requireAlike(Table stage, Load load) throws SQLException {
        Map<String, Loader.TargetColumn> staged =
                loader.columns(stage).stream().collect(toMap(Loader.TargetColumn::name, column -> column));
        for (Loader.TargetColumn own : loader.columns(table)) {
            Loader.TargetColumn other = staged.get(own.name());
            if (other != null && load.names().contains(own.name()) && !holds(other, own)) {
                throw XferException.failed(
                        "Column " + own.name() + " has another type in staging table " + stage.name() + " than in "
                                + table.name()
                                + ", which could change its values. Make them alike, or drop --staging-table: an export is all or nothing without it.");
            }
        }
    }

    private static boolean holds(Loader.TargetColumn staged, Loader.TargetColumn own) {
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
        if (request.replace() && counts.written() == 0 && (counts.rejected() > 0 || !sources.finishedEmpty())) {
            throw XferException.failed((counts.rejected() > 0
                            ? "All records of " + sources.path() + " are bad"
                            : sources.path() + " has no records, and no sign of a run that finished with none")
                    + ", so --replace would only empty " + table.name() + ". "
                    + (counts.rejected() > 0
                            ? "Drop --reject-dir to see the first reason."
                            : "If that is meant, name a folder with a file _SUCCESS in it."));
        }
        if (staging != null) {
            if (request.replace()) {
                replace();
            }
            Sql.execute(
                    session.connection(),
                    "INSERT INTO " + table.sql() + " (" + quoted(load.names()) + ")"
                            + loader.keepIdentity(Load.insert(table, load.columns())) + " SELECT "
                            + quoted(load.names()) + " FROM " + staging.sql());
            deleteAll(staging, "--staging-table");
        }
        return load.action() == Load.Action.UPDATE ? List.of() : loader.advanceSequences(table, load.columns());
    }

    private void replace() throws SQLException {
        loader.lockForReplacing(table);
        deleteAll(table, "--replace");
    }

    private void deleteAll(Table emptied, String flag) throws SQLException {
        List<String> children = loader.cascades(emptied);
        if (!children.isEmpty()) {
            throw XferException.failed(flag + " would delete the rows of " + emptied.name()
                    + ", and that cascades into " + String.join(", ", children)
                    + ". Use --update-key with --update-mode allowinsert instead.");
        }
        loader.deleteAll(session.connection(), emptied);
    }
}
