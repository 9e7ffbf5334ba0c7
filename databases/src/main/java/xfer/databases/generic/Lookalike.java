package xfer.databases.generic;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.database.Database;
import xfer.api.database.Endpoint;
import xfer.api.database.Sampler;
import xfer.api.database.Selected;

/** A server that speaks the protocol of PostgreSQL or of MySQL, but lacks their catalogs, bulk paths or shared snapshots. */
public final class Lookalike extends Vendor {
    private static final String POSTGRES = "(?s)jdbc:postgresql:.*";
    private static final String MYSQL = "(?s)jdbc:(mysql|mariadb):.*";

    private final boolean mySql;

    private Lookalike(boolean mySql) {
        this.mySql = mySql;
    }

    public static Lookalike ofPostgres() {
        return new Lookalike(false);
    }

    public static Lookalike ofMySql() {
        return new Lookalike(true);
    }

    /** Whether the user has asked for the generic path through a bundled driver. */
    public static boolean asked(Endpoint endpoint) {
        return endpoint.setting(MANAGER).orElse("").endsWith(".GenericJdbcManager")
                && endpoint.url().matches(POSTGRES + "|" + MYSQL);
    }

    @Override
    public boolean accepts(Endpoint endpoint) {
        return endpoint.url().matches(mySql ? MYSQL : POSTGRES);
    }

    /** Left alone, the drivers would hold a whole result in memory, take some numbers for booleans or dates, and refuse text for other types. */
    @Override
    public Map<String, String> defaults() {
        return mySql
                ? Map.of(
                        "useCursorFetch",
                        "true",
                        "tinyInt1isBit",
                        "false",
                        "yearIsDateType",
                        "false",
                        "readOnlyPropagatesToServer",
                        "false")
                : Map.of("stringtype", "unspecified", "prepareThreshold", "0");
    }

    @Override
    public void prepare(GenericSession session, Database.Access access) throws SQLException {
        if (mySql && access == Database.Access.LOAD) {
            session.execute("SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO'");
        }
    }

    /** JDBC's classes cannot hold these types' values. */
    @Override
    public @Nullable Kind kind(int code, String name) {
        return name.matches(mySql ? "time" : "money|timetz") ? Kind.STRING : null;
    }

    /** Connector/J tells the digits of a second only by the length of the text. */
    @Override
    public int scale(int code, int precision, int scale) {
        return mySql && code == Types.TIMESTAMP ? Math.max(scale, precision - "2000-01-01 00:00:00.".length()) : scale;
    }

    /** The server prints a float with six digits only. */
    @Override
    public String expression(Column column, String reference) {
        return mySql && column.kind() == Kind.FLOAT ? reference + " + 0e0" : reference;
    }

    /** An enum sorts by position, and bytes have no literal that both servers read. */
    @Override
    public Sampler.Key key(GenericSession session, Selected column) {
        Kind kind = column.column().kind();
        if (kind != Kind.STRING && kind != Kind.BINARY) {
            return super.key(session, column);
        }
        String text = kind == Kind.BINARY
                ? "MD5(" + column.reference() + ")"
                : "LEFT(CONCAT(" + column.reference() + "), 100)";
        return new Sampler.Key(text, text, UnaryOperator.identity(), bound -> literal(Kind.STRING, bound));
    }

    @Override
    public String first(GenericSession session, int rows, String query) {
        return query + " LIMIT " + rows;
    }

    @Override
    public String now(GenericSession session, Kind kind) {
        return kind == Kind.INSTANT ? "CURRENT_TIMESTAMP" : "LOCALTIMESTAMP(6)";
    }

    @Override
    public boolean freeze(GenericSession leader) throws SQLException {
        leader.connection().setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        return true;
    }

    @Override
    public String sqlType(Type type, boolean key) {
        return switch (type.kind()) {
            case STRING -> mySql ? (key ? super.sqlType(type, true) : "LONGTEXT") : "TEXT";
            case BINARY -> mySql ? (key ? super.sqlType(type, true) : "LONGBLOB") : "BYTEA";
            case TIMESTAMP, INSTANT -> mySql ? "DATETIME(6)" : super.sqlType(type, key);
            default -> super.sqlType(type, key);
        };
    }
}
