package xfer.databases.mysql;

import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import xfer.api.data.BadValue;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.database.Guard;
import xfer.databases.ddl.Clause;
import xfer.databases.ddl.Syntax;
import xfer.databases.jdbc.Guards;
import xfer.databases.jdbc.JsonGuard;

/** What the server would pad, round or take for something else, even in strict mode. */
final class MySqlGuards {
    /** Marks the declaration of a TIMESTAMP column that is NOT NULL. */
    static final String NOT_NULL = " not null";

    /** The catalog cannot store a character of four bytes. */
    static final String WIDE = "[\\x{10000}-\\x{10FFFF}]";

    private static final int FIRST_YEAR = 1901;

    private MySqlGuards() {}

    /** The declaration is the catalog's column_type. */
    static Guard of(Column column, String declaration) {
        return switch (column.sqlType()) {
            case "enum" -> Guards.of(Guards.requiring(members(declaration), "is not one of " + shown(declaration)));
            case "set" -> {
                Predicate<String> member = members(declaration);
                yield Guards.of(Guards.requiring(
                        text -> text.isEmpty() || Stream.of(text.split(",", -1)).allMatch(member),
                        "is not a list from " + shown(declaration)));
            }
            case "json" -> new JsonGuard(false);
            case "timestamp" ->
                declaration.endsWith(NOT_NULL)
                        ? Guard.refusingNull("the database would replace with the current time")
                        : Guard.NONE;
            case "year" ->
                refusing(
                        (cells, row) -> cells.values[row] != 0 && cells.values[row] < FIRST_YEAR,
                        "is not a year from " + FIRST_YEAR + " on");
            case "bit" ->
                refusing(
                        (cells, row) -> column.type().inline()
                                ? cells.values[row] < 0
                                : cells.text(row).startsWith("-"),
                        "is negative");
            case "binary" -> {
                int length = Integer.parseInt(declaration.replaceAll("\\D", ""));
                yield refusing(
                        (cells, row) -> cells.to(row) - cells.from(row) < length,
                        "the database would pad to the column's " + length + " bytes");
            }
            case "float", "double" -> column.kind() == Kind.DECIMAL ? nearest(column) : Guard.NONE;
            default -> Guard.NONE;
        };
    }

    private static Guard refusing(BiPredicate<Vector, Integer> test, String reason) {
        return (cells, row, conventions) -> {
            if (cells.states[row] == Vector.VALUE && test.test(cells, row)) {
                throw new BadValue(reason);
            }
        };
    }

    /** Guards a type such as FLOAT(7,2). Its values are parsed as decimals, but stored as the nearest float. */
    private static Guard nearest(Column column) {
        Type stored = Type.of(column.sqlType().equals("float") ? Kind.FLOAT : Kind.DOUBLE);

        return Guards.ofValues((cells, row, conventions) -> Guards.fits(
                stored, cells.decimal(column.type(), row).stripTrailingZeros().toString(), cells, conventions));
    }

    /** The server takes a number for a member's position, and matches by its collation. Its catalog shows a character of four bytes as "?". */
    private static Predicate<String> members(String declaration) {
        Set<String> members =
                Set.copyOf(Clause.of(Syntax.MYSQL, declaration).inside(1).names());
        return text -> members.contains(text) || members.contains(text.replaceAll(WIDE, "?"));
    }

    private static String shown(String declaration) {
        return BadValue.show(declaration.substring(0, declaration.lastIndexOf(')') + 1));
    }
}
