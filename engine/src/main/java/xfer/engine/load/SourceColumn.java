package xfer.engine.load;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.database.Table;
import xfer.api.database.TargetColumn;
import xfer.api.schema.DataType;
import xfer.engine.read.TableSource;
import xfer.values.WiderTypes;

/**
 * A column of an increment's source. The mark keeps these, so that the next run can tell what has changed there from what the user has
 * chosen to be different in the target.
 *
 * @param declaration the rest of its type, in a form that is only ever compared
 */
public record SourceColumn(
        String name, Kind kind, int precision, int scale, String sqlType, String declaration, boolean required) {
    /** The columns that are read. A table's catalog says more of them than a query's description does. */
    public static List<SourceColumn> of(TableSource source) throws SQLException {
        Optional<Table> table = source.relation().table();
        List<TargetColumn> catalog = table.isEmpty()
                ? List.of()
                : source.database().session().catalog().columns(table.get());
        return source.declared().written().stream()
                .map(column -> catalog.stream()
                        .filter(own -> own.name().equals(column.name()))
                        .findFirst()
                        .orElse(new TargetColumn(column, "", Set.of())))
                .map(own -> new SourceColumn(
                        own.name(),
                        own.column().kind(),
                        own.column().type().precision(),
                        own.column().type().scale(),
                        own.column().sqlType(),
                        own.declaration(),
                        own.is(TargetColumn.Trait.NOT_NULL)))
                .toList();
    }

    Type type() {
        return new Type(kind, precision, scale);
    }

    boolean hasTypeOf(SourceColumn other) {
        return type().equals(other.type()) && sqlType.equals(other.sqlType) && declaration.equals(other.declaration);
    }

    /** Whether a change from the other type to this one leaves every value as it was. One from text to JSON, say, may respell it. */
    boolean keepsValuesOf(SourceColumn before) {
        return WiderTypes.holds(DataType.of(type()), DataType.of(before.type()))
                && (kind != Kind.STRING || sqlType.equals(before.sqlType) || (isText() && before.isText()));
    }

    private boolean isText() {
        return sqlType.matches(".*(char|text|clob).*");
    }

    /** Whether a value has the same hash in this type as it had in the other. */
    boolean hashesLike(SourceColumn before) {
        return type().inline() == before.type().inline()
                && ((type().integer() && before.type().integer())
                        || (kind == before.kind && (kind != Kind.DECIMAL || scale == before.scale)));
    }
}
