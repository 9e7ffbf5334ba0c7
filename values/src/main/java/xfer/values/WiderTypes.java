package xfer.values;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.schema.ColumnDefinition;
import xfer.api.schema.DataType;

/** Which types hold all the values of which. */
public final class WiderTypes {
    private static final Map<DataType.Name, Integer> DIGITS = Map.of(
            DataType.Name.TINYINT, 3, DataType.Name.SMALLINT, 5, DataType.Name.INTEGER, 10, DataType.Name.BIGINT, 19);

    /** Types of one database that are a single portable type, the narrowest first. */
    private static final List<List<String>> SIZES = List.of(
            List.of("tinytext", "text", "mediumtext", "longtext"),
            List.of("tinyblob", "blob", "mediumblob", "longblob"),
            List.of("mediumint", "int"));

    private WiderTypes() {}

    public static boolean holds(DataType wide, DataType narrow) {
        if (wide.element() != null || narrow.element() != null) {
            return wide.element() != null && narrow.element() != null && holds(wide.element(), narrow.element());
        }
        if (narrow.integer()) {
            int digits = requireNonNull(DIGITS.get(narrow.name()));
            return wide.integer()
                    ? requireNonNull(DIGITS.get(wide.name())) >= digits
                    : holds(wide, DataType.of(DataType.Name.DECIMAL, digits, 0));
        }
        return switch (narrow.name()) {
            case DECIMAL ->
                wide.is(DataType.Name.DECIMAL)
                        && (wide.size() == 0
                                || (narrow.size() > 0
                                        && wide.scale() >= narrow.scale()
                                        && wide.size() - wide.scale() >= narrow.size() - narrow.scale()));
            case REAL -> wide.is(DataType.Name.REAL, DataType.Name.DOUBLE);
            case CHAR, VARCHAR, BINARY ->
                wide.is(narrow.name(), narrow.is(DataType.Name.CHAR) ? DataType.Name.VARCHAR : narrow.name())
                        && (wide.size() == 0 || (narrow.size() > 0 && wide.size() >= narrow.size()));
            default ->
                wide.is(narrow.name()) && wide.labels().equals(narrow.labels()) && wide.scale() >= narrow.scale();
        };
    }

    /** Whether one column holds all the values of another, and more. */
    public static boolean widens(ColumnDefinition wide, ColumnDefinition narrow) {
        if (!wide.type().equals(narrow.type())) {
            return holds(wide.type(), narrow.type());
        }
        ColumnDefinition.Declared wider = wide.declared();
        ColumnDefinition.Declared own = narrow.declared();
        return wider != null
                && own != null
                && wider.family().equals(own.family())
                && SIZES.stream().anyMatch(sizes -> rank(sizes, own) >= 0 && rank(sizes, wider) > rank(sizes, own));
    }

    /** Whether a file's column has become a type of number that holds all the values of its older type, and more. */
    public static boolean widens(Column wide, Column narrow) {
        // A typed format keeps a decimal with no declared digits as exact text.
        boolean bareDecimal = wide.type().equals(Type.STRING) && wide.sqlType().matches("numeric|decimal|number");
        return !wide.toString().equals(narrow.toString())
                && holds(bareDecimal ? Type.of(Kind.DECIMAL) : wide.type(), narrow.type());
    }

    private static boolean holds(Type wide, Type narrow) {
        if (wide.element() != null && narrow.element() != null) {
            return holds(wide.element(), narrow.element());
        }
        return Set.of(Kind.INT, Kind.LONG, Kind.DECIMAL, Kind.FLOAT).contains(narrow.kind())
                && wide.kind() != Kind.FLAG
                && holds(DataType.of(wide), DataType.of(narrow));
    }

    private static int rank(List<String> sizes, ColumnDefinition.Declared type) {
        return sizes.indexOf(type.sql().replaceFirst("\\(\\d+\\)$", ""));
    }
}
