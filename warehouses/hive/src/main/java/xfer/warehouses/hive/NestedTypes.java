package xfer.warehouses.hive;

import java.io.IOException;
import org.apache.orc.TypeDescription;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.formats.cells.NestedText;

/** Hive's arrays, maps, structs and unions. ORC's library parses their names, which are the same in both. */
final class NestedTypes {
    private NestedTypes() {}

    static boolean named(String hiveType) {
        return hiveType.contains("<");
    }

    /** Fails for a column that cannot be read, so it is called only for one that is selected. */
    static TypeDescription parse(Column column) throws IOException {
        int depth = 0;
        for (int at = 0; at < column.sqlType().length(); at++) {
            char c = column.sqlType().charAt(at);
            depth += c == '<' ? 1 : c == '>' ? -1 : 0;
            if (depth > NestedText.MAX_DEPTH) {
                throw NestedText.tooDeep(column.name());
            }
        }
        try {
            // Hive allows more characters in a field's name than ORC does without quotes.
            return TypeDescription.fromString(column.sqlType().replaceAll("(?<=[<,]) *([^<>,:`]+):", "`$1`:"));
        } catch (IllegalArgumentException e) {
            throw new IOException(
                    "column " + column.name() + " has the Hive type " + column.sqlType()
                            + ", which xfer does not carry. Leave it out with --columns",
                    e);
        }
    }

    static Column column(String name, String hiveType) {
        Column column = new Column(name, Type.JSON, hiveType);
        try {
            return column.as(type(parse(column)));
        } catch (IOException reportedIfItIsSelected) {
            return column;
        }
    }

    static Type type(TypeDescription described) {
        return switch (described.getCategory()) {
            case LIST -> Type.list(type(described.getChildren().get(0)));
            case MAP -> Type.MAP;
            case STRUCT -> Type.STRUCT;
            case UNION -> Type.JSON;
            case TIMESTAMP_INSTANT -> Type.of(Kind.INSTANT);
            default -> HiveTable.column("", described.toString()).type();
        };
    }
}
