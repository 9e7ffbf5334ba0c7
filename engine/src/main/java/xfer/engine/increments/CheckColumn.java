package xfer.engine.increments;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.BadValue;
import xfer.api.data.Column;
import xfer.api.data.Conventions;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.database.Selected;
import xfer.api.database.Selection;
import xfer.api.database.Session;
import xfer.api.file.Mark;
import xfer.engine.schemas.Relation;
import xfer.values.Calendars;
import xfer.values.Parser;
import xfer.values.Printer;
import xfer.values.sql.Sql;
import xfer.values.text.Names;

/** The column that tells new rows from old. Its values are numbers, and a time is its microseconds since 1970. */
public record CheckColumn(Session session, Selected column, ZoneId zone) {
    private static final Set<Kind> TIMES = EnumSet.of(Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT);
    private static final Set<Kind> NUMBERS =
            EnumSet.of(Kind.FLAG, Kind.INT, Kind.LONG, Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE);

    /** Stands for PostgreSQL's infinity. */
    static final BigDecimal FOREVER = BigDecimal.valueOf(Long.MAX_VALUE);

    static final BigDecimal SECOND = BigDecimal.valueOf(Calendars.MICROS_PER_SECOND);
    static final BigDecimal DAY = BigDecimal.valueOf(Calendars.MICROS_PER_DAY);
    private static final BigDecimal MILLISECOND = BigDecimal.valueOf(1000);

    static CheckColumn of(Session session, Relation relation, Incremental incremental) throws SQLException {
        List<String> names = relation.columnNames(session);
        String name = Relation.find(incremental.column(), names)
                .orElseGet(() -> Names.column("--check-column", incremental.column(), names));
        Selected column = session.watermarks()
                .checked(relation.describe(List.of(name), session).get(0));
        Kind kind = column.column().kind();
        boolean append = incremental.mode() == Mark.Mode.APPEND;
        if (!TIMES.contains(kind) && !(append && NUMBERS.contains(kind))) {
            throw XferException.failed("The check column " + name + " is of type "
                    + column.column().sqlType() + ". Choose " + (append ? "a number, " : "")
                    + "a date or a timestamp.");
        }
        return new CheckColumn(session, column, kind == Kind.INSTANT ? session.zone() : ZoneOffset.UTC);
    }

    boolean timed() {
        return TIMES.contains(column.column().kind());
    }

    boolean integer() {
        return column.column().type().integer();
    }

    String reference() {
        return column.reference();
    }

    Kind kind() {
        return column.column().kind();
    }

    /** The rows above a value, or all if there is none. */
    Selection above(Selection rows, @Nullable BigDecimal value) {
        return value == null ? rows : rows.and(is(">", value));
    }

    /** A bound one microsecond below a round time is put in terms of that time, since some databases round their literals. */
    String is(String operator, BigDecimal value) {
        BigDecimal next = value.add(BigDecimal.ONE);
        if (timed() && operator.matches(">|<=") && next.remainder(MILLISECOND).signum() == 0) {
            return is(operator.equals(">") ? ">=" : "<", next);
        }
        return timed()
                ? session.watermarks().compare(column, operator, Calendars.moment(value.longValueExact()))
                : reference() + " " + operator + " " + value.toPlainString();
    }

    /** The highest values, in descending order. A limit of 0 means all. */
    void read(Selection rows, int limit, Consumer<BigDecimal> values) throws SQLException, IOException {
        String sql = ordered(rows) + " DESC";
        read(limit == 0 ? sql : session.sampler().first(limit, sql), column.column(), values);
    }

    List<BigDecimal> highest(Selection rows, int limit) throws SQLException, IOException {
        List<BigDecimal> values = new ArrayList<>();
        read(rows, limit, values::add);
        return values;
    }

    Optional<BigDecimal> highest(Selection rows) throws SQLException, IOException {
        return highest(rows, 1).stream().findFirst();
    }

    Optional<BigDecimal> lowest(Selection rows) throws SQLException, IOException {
        List<BigDecimal> values = new ArrayList<>();
        read(session.sampler().first(1, ordered(rows)), column.column(), values::add);
        return values.stream().findFirst();
    }

    long count(Selection rows) throws SQLException {
        return Sql.count(session, rows);
    }

    private String ordered(Selection rows) {

        return rows.and(reference() + " IS NOT NULL").select(column.expression() + " AS xfer_check") + " ORDER BY "
                + reference();
    }

    /** The server's clock, in the column's terms. */
    BigDecimal now(Selection source) throws SQLException, IOException {
        Column clock = column.column().as(moments());
        List<BigDecimal> now = new ArrayList<>();
        // A count makes one row on every database, where a SELECT with no FROM does not.
        read(
                "SELECT " + session.watermarks().now(clock.kind()) + " FROM ("
                        + source.and("1 = 0").select("COUNT(*) AS n") + ") one",
                clock,
                now::add);
        return now.get(0);
    }

    private void read(String sql, Column read, Consumer<BigDecimal> values) throws SQLException, IOException {
        session.read(sql, List.of(read), batch -> {
            Vector vector = batch.vectors[0];
            for (int row = 0; row < batch.rows; row++) {
                if (vector.states[row] == Vector.VALUE) {
                    values.accept(value(read.type(), vector, row));
                } else if (vector.states[row] == Vector.VERBATIM
                        && timed()
                        && vector.text(row).equals("infinity")) {
                    values.accept(FOREVER);
                } else if (vector.states[row] == Vector.VERBATIM
                        && !vector.text(row).matches("(?i)0000-.*|-infinity")) {
                    throw incomparable(vector.text(row));
                }
            }
        });
    }

    XferException incomparable(String value) {
        return XferException.failed("The check column " + column.name() + " holds " + BadValue.show(value)
                + ", which no later value can be compared with. Leave its row out with --where.");
    }

    private BigDecimal value(Type type, Vector vector, int row) {
        long bits = vector.values[row];
        if (type.floating()) {
            double number = type.floatValue(bits);
            if (!Double.isFinite(number)) {
                throw incomparable(Double.toString(number));
            }
            return BigDecimal.valueOf(number);
        }
        return type.kind() == Kind.DECIMAL
                ? vector.decimal(type, row)
                : BigDecimal.valueOf(type.kind() == Kind.DATE ? bits * Calendars.MICROS_PER_DAY : bits);
    }

    private Type moments() {
        return Type.of(column.column().kind() == Kind.INSTANT ? Kind.INSTANT : Kind.TIMESTAMP);
    }

    /** Reads --last-value. Null for the zeros with which people start a column of times. */
    @Nullable
    BigDecimal parse(String typed) {
        String text = typed.strip().replaceFirst("^(['\"])(.*)\\1$", "$2");
        if (timed() && text.matches("[-0 :.]+")) {
            return null;
        }
        Type type = timed() ? moments() : Type.of(Kind.DECIMAL);
        try {
            Vector cell = Parser.of(type, Conventions.standard(zone)).cell(text.getBytes(UTF_8));
            if (cell.states[0] == Vector.VALUE) {
                return value(type, cell, 0);
            }
            throw new BadValue("is not an ordinary value");
        } catch (BadValue e) {
            throw XferException.usage(
                    "--last-value " + BadValue.show(typed) + " " + e.reason().split(";")[0] + ". Give a value of "
                            + column.name() + (timed() ? ", such as '2024-05-01 10:00:00'." : "."));
        }
    }

    /** As --last-value takes it. */
    String show(BigDecimal value) {
        return timed() ? Printer.of(moments(), zone).text(value.longValueExact()) : value.toPlainString();
    }

    /** A value as a mark has it. */
    static @Nullable BigDecimal number(@Nullable String text) {
        return text == null ? null : new BigDecimal(text);
    }

    static @Nullable String text(@Nullable BigDecimal value) {
        return value == null ? null : value.toPlainString();
    }

    static boolean same(@Nullable BigDecimal one, @Nullable BigDecimal other) {
        return one == null || other == null ? one == null && other == null : one.compareTo(other) == 0;
    }

    /** No value counts as the lowest. */
    static @Nullable BigDecimal higher(@Nullable BigDecimal one, @Nullable BigDecimal other) {
        return one == null ? other : other == null ? one : one.max(other);
    }

    /** The start of the time's day, if the column has only days. */
    BigDecimal truncated(BigDecimal time) {
        return kind() == Kind.DATE ? time.divide(DAY, 0, RoundingMode.FLOOR).multiply(DAY) : time;
    }
}
