package xfer.databases.mysql;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Type;
import xfer.api.database.Ddl;
import xfer.api.database.HiddenTables;
import xfer.api.database.Session;
import xfer.api.database.Site;
import xfer.api.schema.Alteration;
import xfer.api.schema.Blueprint;
import xfer.api.schema.TableDefinition;
import xfer.values.text.Failures;

/** Makes tables in MySQL and MariaDB. */
record MySqlDdl(MySqlSession session) implements Ddl {
    /** How long the server may take to notice that a lock's holder was killed. */
    private static final int LOCK_WAIT_SECONDS = 10;

    @Override
    public String createStage(String table, String definitions, String key) {
        return "CREATE TABLE " + table + " (" + definitions + ", PRIMARY KEY (" + key + ")) ENGINE = InnoDB";
    }

    @Override
    public String stageType(Column column) {
        Type type = column.type();
        return switch (type.kind()) {
            case BOOLEAN, FLAG, INT, LONG -> "BIGINT";
            case FLOAT, DOUBLE, DATE -> type.toString();
            case DECIMAL ->
                type.precision() == 0 || type.precision() > 65 || type.scale() > 30
                        ? "DECIMAL(65,30)"
                        : type.toString();
            case TIME -> "TIME(6)";
            case TIMESTAMP -> "DATETIME(6)";
            case INSTANT -> "TIMESTAMP(6) NULL";
            case STRING -> "LONGTEXT CHARACTER SET utf8mb4";
            case BINARY -> "LONGBLOB";
        };
    }

    @Override
    public String schema(@Nullable String named) throws SQLException {
        String database = session.database(named);
        if (named != null
                && !session.exists("SELECT 1 FROM information_schema.schemata WHERE schema_name = ?", named)) {
            throw XferException.failed("Database " + named + " does not exist. Create it first.");
        }
        return database;
    }

    @Override
    public List<String> taken(String schema) throws SQLException {
        return session.strings("""
                SELECT table_name FROM information_schema.tables WHERE table_schema = ? UNION ALL
                SELECT constraint_name FROM information_schema.table_constraints WHERE table_schema = ?
                  AND constraint_type IN ('FOREIGN KEY', 'CHECK') AND table_name NOT REGEXP ?""", schema, schema, HiddenNames.PATTERN);
    }

    @Override
    public Blueprint draft(List<TableDefinition> tables, Site site) throws SQLException {
        return new MySqlDrafter(site, session.isMariaDb()).draft(tables);
    }

    @Override
    public List<String> alter(List<Alteration> alterations, Site site) throws SQLException {
        return new MySqlAlterations(session, site, alterations).statements();
    }

    @Override
    public List<String> using(String schema) {
        return List.of("USE " + session.quote(schema));
    }

    @Override
    public void lock(String schema, List<String> tables) throws SQLException {
        // The locks are usually all free, so one round trip tries them all. Only if that fails is each waited for.
        String all = tables.stream()
                .map(table -> "GET_LOCK('" + hiddenName(schema, table) + "', 0)")
                .collect(joining(" AND "));
        for (String table : tables.size() > 1 && session.number("SELECT " + all) == 1 ? List.<String>of() : tables) {
            String name = hiddenName(schema, table);
            if (session.number("SELECT GET_LOCK(?, " + LOCK_WAIT_SECONDS + ")", name) != 1) {
                throw Failures.busy(table, session.strings("SELECT CONCAT('connection ', IS_USED_LOCK(?))", name));
            }
        }
        session.rollback();
    }

    @Override
    public String hiddenName(String schema, String table) {
        return HiddenNames.of(schema, table);
    }

    @Override
    public HiddenTables hide(String schema, Blueprint blueprint, Optional<Session> helper) throws SQLException {
        lock(schema, blueprint.names());
        HiddenNames.sweep(session, schema, Set.of(), 0);
        return HiddenNames.fresh(session, schema, blueprint.names(), helper.isPresent());
    }

    /** Reading a ledger locks it against another session that would drop it, until the transaction ends. */
    @Override
    public List<HiddenTables> kept(String schema) throws SQLException {
        List<HiddenTables> kept = List.copyOf(HiddenNames.kept(session, schema));
        session.rollback();
        return kept;
    }

    @Override
    public String withoutCounters(String statement) {
        return statement.replaceAll(" AUTO_INCREMENT=\\d+| RESTART WITH \\d+", "");
    }
}
