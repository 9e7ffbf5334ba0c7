package xfer.databases.oracle;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.database.Endpoint;
import xfer.api.database.Guard;
import xfer.api.database.Sampler;
import xfer.api.database.Selected;
import xfer.api.database.Selection;
import xfer.api.database.Session;
import xfer.api.database.Snapshot;
import xfer.api.database.Table;
import xfer.databases.generic.GenericSession;
import xfer.databases.generic.Vendor;
import xfer.databases.jdbc.Guards;
import xfer.values.sql.Sql;
import xfer.values.sql.SqlText;
import xfer.values.text.Failures;

/** Oracle 12.2 or newer. */
public final class Oracle extends Vendor {
    // The driver's own codes, from oracle.jdbc.OracleTypes.
    private static final int BFILE = -13;
    private static final int BINARY_FLOAT = 100;
    private static final int BINARY_DOUBLE = 101;
    private static final int TIMESTAMPTZ = -101;
    private static final int TIMESTAMPLTZ = -102;

    /** A NULL in an update, an invalid number, a value that a procedure cannot take, and one too long. */
    private static final Set<Integer> ROW_ERRORS = Set.of(1407, 1722, 6502, 12_899);

    private static final int NUMBER_DIGITS = 40;
    private static final String ROWID = "ROWID";
    private static final String AS_OF = " AS OF SCN ";

    /** The ways to ask for the current SCN. Each needs a different privilege. */
    private static final List<String> CURRENT_SCN =
            List.of("SELECT DBMS_FLASHBACK.GET_SYSTEM_CHANGE_NUMBER FROM DUAL", "SELECT CURRENT_SCN FROM V$DATABASE");

    @Override
    public boolean accepts(Endpoint endpoint) {
        return endpoint.url().startsWith("jdbc:oracle:")
                || endpoint.setting(MANAGER).orElse("").matches(".*(Oracle|OraOop).*");
    }

    /** Left alone, the driver sends a double as a NUMBER, which has no NaN and a narrower range. */
    @Override
    public Map<String, String> defaults() {
        return Map.of(
                "v$session.program", "xfer", "oracle.net.keepAlive", "true", "SetFloatAndDoubleUseBinary", "true");
    }

    @Override
    public List<String> databases(GenericSession session) throws SQLException {
        return session.schemas();
    }

    /** Views have no ROWID, and the logical ones of an index-organised table cannot be converted. */
    @Override
    public Table refine(GenericSession session, Table table) {
        boolean physical = !table.view()
                && attempt(
                                session,
                                "SELECT COUNT(*) FROM " + table.sql()
                                        + " WHERE ROWID < CHARTOROWID('AAAAAAAAAAAAAAAAAA') AND 1 = 0")
                        .isPresent()
                && attempt(
                                session,
                                "SELECT COUNT(*) FROM ALL_TABLES WHERE IOT_TYPE IS NULL AND OWNER = "
                                        + Sql.literal(table.schema()) + " AND TABLE_NAME = "
                                        + Sql.literal(table.name()))
                        .filter("1"::equals)
                        .isPresent();
        return !physical
                ? table
                : table.reached(table.sql(), new Selected(new Column(ROWID, Type.STRING, "rowid"), ROWID, ROWID));
    }

    /** The query's one value, or nothing if this user may not ask it. A failed statement leaves the transaction usable. */
    private static Optional<String> attempt(GenericSession session, String sql) {
        try {
            return session.first(sql);
        } catch (SQLException e) {
            if (Failures.lostConnection(e)) {
                throw Failures.of(e);
            }
            return Optional.empty();
        }
    }

    /** DATE has a time of day, and FLOAT is a decimal. */
    @Override
    public @Nullable Kind kind(int code, String name) {
        return switch (code) {
            case BFILE -> Kind.BINARY;
            case BINARY_FLOAT -> Kind.FLOAT;
            case BINARY_DOUBLE -> Kind.DOUBLE;
            case TIMESTAMPTZ, TIMESTAMPLTZ -> Kind.INSTANT;
            default -> name.equals("date") ? Kind.TIMESTAMP : name.equals("float") ? Kind.DECIMAL : null;
        };
    }

    @Override
    public String literal(Kind kind, String text) {
        return switch (kind) {
            // Compared with a TIMESTAMP, a DATE column is converted, and its index is of no use.
            case TIMESTAMP ->
                text.matches(".{19}(\\.0*)?")
                        ? "TO_DATE(" + Sql.literal(text.substring(0, 19)) + ", 'YYYY-MM-DD HH24:MI:SS')"
                        : super.literal(kind, text);
            case BINARY -> "HEXTORAW(" + Sql.literal(text) + ")";
            case INSTANT -> "TIMESTAMP " + Sql.literal(text); // a cast would read it by the session's format
            default -> super.literal(kind, text);
        };
    }

    /** The driver prints a DATE through the JVM's zone, and a zoned time with no offset, so bounds could lose their order. */
    @Override
    protected String text(GenericSession session, Kind kind, String value) {
        String format = ", 'YYYY-MM-DD HH24:MI:SS.FF9')";
        return switch (kind) {
            case TIMESTAMP -> "TO_CHAR(CAST(" + value + " AS TIMESTAMP(9))" + format;
            case INSTANT -> "TO_CHAR(" + value + " AT TIME ZONE 'UTC'" + format + " || ' +00:00'";
            default -> super.text(session, kind, value);
        };
    }

    @Override
    public Sampler.Key key(GenericSession session, Selected column) {
        String reference = column.reference();
        if (reference.equals(ROWID)) {
            return new Sampler.Key(
                    ROWID,
                    ROWID,
                    bound -> "ROWIDTOCHAR(" + bound + ")",
                    text -> "CHARTOROWID(" + Sql.literal(text) + ")");
        }
        if (column.column().kind() != Kind.STRING) {
            return super.key(session, column);
        }
        // A session may sort text by a language's rules and still compare it by bytes. A hash does both alike.
        String hash = "ORA_HASH(" + reference + ")";
        return new Sampler.Key(hash, hash, UnaryOperator.identity(), text -> literal(Kind.LONG, text));
    }

    @Override
    public Selection sample(GenericSession session, Selection selection, @Nullable Table table, double fraction) {
        if (table == null || table.locator() == null) {
            return selection.and("ORA_HASH(SYS_GUID()) < " + (long) Math.ceil(fraction * (1L << Integer.SIZE)));
        }
        String percent = BigDecimal.valueOf(Math.max(0.000_001, Math.min(99, 100 * fraction)))
                .toPlainString();
        return new Selection(
                table.sql() + " SAMPLE BLOCK (" + percent + ")"
                        + selection.from().substring(table.sql().length()),
                selection.filters());
    }

    /** The server's wall clock, in the zone of SYSDATE. */
    @Override
    public String now(GenericSession session, Kind kind) {
        return kind == Kind.INSTANT ? "SYSTIMESTAMP" : "CAST(SYSTIMESTAMP AS TIMESTAMP)";
    }

    @Override
    public boolean freeze(GenericSession leader) throws SQLException {
        leader.connection().setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
        return true;
    }

    @Override
    public boolean sharesSnapshots() {
        return true;
    }

    /** A flashback clause covers one table. So a query, or a filter that reads other tables, is read by the leader alone. */
    @Override
    public @Nullable Snapshot share(GenericSession leader, List<Selection> sources) {
        if (sources.stream()
                .anyMatch(source -> source.from().startsWith("(")
                        || source.filters().stream()
                                .map(SqlText::of)
                                .anyMatch(filter -> !filter.clear() || filter.has("SELECT")))) {
            return null;
        }
        String scn = CURRENT_SCN.stream()
                .flatMap(sql -> attempt(leader, sql).stream())
                .findFirst()
                .orElse(null);
        if (scn == null
                || sources.stream()
                        .anyMatch(source -> attempt(
                                        leader,
                                        "SELECT COUNT(*) FROM " + source.from() + AS_OF + scn + " WHERE ROWNUM = 1")
                                .isEmpty())) {
            return null;
        }
        return new Snapshot() {
            @Override
            public Session leader() {
                return leader;
            }

            @Override
            public Optional<Session> reader() throws SQLException {
                return Optional.of(leader.others().open());
            }

            @Override
            public Selection pin(Selection source) {
                return new Selection(source.from() + AS_OF + scn, source.filters());
            }

            @Override
            public String token() {
                return scn;
            }

            @Override
            public String consistency() {
                return ONE_MOMENT;
            }
        };
    }

    @Override
    public String mergeSource() {
        return "DUAL";
    }

    /** A FLOAT's size is in bits, and a NUMBER with no size keeps up to 40 digits. */
    @Override
    public Guard guard(Column column, String declaration) {
        if (column.kind() == Kind.STRING || column.kind() == Kind.BINARY) {
            return column.largeObject()
                    ? Guard.NONE
                    : (cells, row, conventions) -> {
                        if (cells.states[row] == Vector.VALUE && cells.from(row) == cells.to(row)) {
                            conventions.rounding("Oracle would store as NULL", cells);
                        }
                    };
        }
        if (column.kind() != Kind.DECIMAL || column.type().precision() > 0) {
            return Guard.NONE;
        }
        boolean binary = column.sqlType().equals("float") && !declaration.isEmpty();
        int digits =
                binary ? (int) Math.ceil(Integer.parseInt(declaration.split(" ")[0]) * Math.log10(2)) : NUMBER_DIGITS;
        return (binary ? Guard.NONE : super.guard(column, declaration)).and(Guards.of((text, cells, conventions) -> {
            if (new BigDecimal(text).stripTrailingZeros().precision() > digits) {
                conventions.rounding("has more than the column's " + digits + " digits", cells);
            }
            return text;
        }));
    }

    /** A string is bound as a VARCHAR2, which equals no CHAR that is padded. */
    @Override
    public String keyParameter(Column column, String declaration) {
        return switch (column.sqlType()) {
            case "char" -> "CAST(? AS CHAR(" + column.type().precision() + " CHAR))";
            case "nchar" -> "CAST(? AS NCHAR(" + column.type().precision() + "))";
            case "date" -> "CAST(? AS DATE)";
            default -> "?";
        };
    }

    /** By code, since these share their states with a full tablespace or a missing right. Triggers raise 20000 to 20999. */
    @Override
    public boolean refusesRows(SQLException failure) {
        return ROW_ERRORS.contains(failure.getErrorCode()) || failure.getErrorCode() / 1000 == 20;
    }

    @Override
    public String sqlType(Type type, boolean key) {
        return switch (type.kind()) {
            case BOOLEAN -> "NUMBER(1)";
            case FLAG, INT -> "NUMBER(10)";
            case LONG -> "NUMBER(19)";
            case FLOAT -> "BINARY_FLOAT";
            case DOUBLE -> "BINARY_DOUBLE";
            case DECIMAL ->
                type.precision() == 0 || type.precision() > 38
                        ? "NUMBER"
                        : "NUMBER(" + type.precision() + "," + type.scale() + ")";
            case TIME -> "VARCHAR2(15)";
            case STRING ->
                key || (type.precision() > 0 && type.precision() <= 1000)
                        ? "VARCHAR2(" + (type.precision() > 0 ? type.precision() : 255) + " CHAR)"
                        : "CLOB";
            case BINARY -> key ? "RAW(255)" : "BLOB";
            default -> super.sqlType(type, key);
        };
    }
}
