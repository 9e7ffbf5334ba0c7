package xfer.api.database;

import static java.util.stream.Collectors.joining;

import java.util.List;
import xfer.api.data.Column;
import xfer.api.data.Type;

/**
 * A column of a source.
 *
 * @param reference how SQL names it
 * @param expression what to select so that values arrive as {@code column}'s type
 * @param declared its type in typed formats, which differs where a database stores dates as free text
 */
public record Selected(Column column, String reference, String expression, Type declared) {
    public Selected(Column column, String reference, String expression) {
        this(column, reference, expression, column.type());
    }

    public static List<Column> columns(List<Selected> selected) {
        return selected.stream().map(Selected::column).toList();
    }

    /** The select list that reads the columns. */
    public static String list(List<Selected> selected) {
        return selected.stream().map(Selected::expression).collect(joining(", "));
    }

    public String name() {
        return column.name();
    }

    public Selected as(Type type) {
        return new Selected(column.as(type), reference, expression);
    }

    public Selected asDeclared() {
        return as(declared);
    }

    public Selected asString(String textExpression) {
        return new Selected(column.as(Type.STRING), reference, textExpression);
    }
}
