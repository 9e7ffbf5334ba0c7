package xfer.engine.schemas;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import xfer.api.XferException;
import xfer.api.schema.ColumnDefinition;
import xfer.api.schema.DataType;
import xfer.api.schema.TableDefinition;

/** Changes a portable definition as the user asked. A part that depends on what has changed is dropped, and reported. */
record Remodelling(TableDefinition table, Consumer<String> omitted) {
    private static final Pattern SIZED = Pattern.compile("(?i).*(?:char|varying|binary)\\s*\\(\\s*(\\d{1,9})\\s*\\).*");
    private static final Pattern TIMED =
            Pattern.compile("(?i)(?:timestamp|datetime)\\w*\\s*(?:\\(\\s*(\\d)\\s*\\))?.*");

    /** The table with only these columns, in this order. */
    TableDefinition keeping(List<String> names) {
        Set<String> dropped =
                table.names().stream().filter(name -> !names.contains(name)).collect(toSet());
        boolean keyed = Collections.disjoint(table.primaryKey(), dropped);
        if (!keyed) {
            omit("the primary key");
        }
        return new TableDefinition(
                table.name(),
                names.stream()
                        .map(table::column)
                        .map(column -> independent(column, dropped))
                        .toList(),
                keyed ? table.primaryKey() : List.of(),
                kept(table.indexes(), TableDefinition.Index::columns, dropped, index -> "index " + index.name()),
                kept(table.checks(), check -> check.condition().columns(), dropped, check -> "check " + check.name()),
                kept(
                        table.foreignKeys(),
                        TableDefinition.ForeignKey::columns,
                        dropped,
                        key -> "foreign key " + key.name()),
                table.comment());
    }

    /** The table with the user's types for some columns. */
    TableDefinition overriding(Map<String, String> types) {
        return replacing(types.entrySet().stream()
                .map(type -> table.column(type.getKey())
                        .as(
                                guess(
                                        type.getValue(),
                                        table.column(type.getKey()).type()),
                                ColumnDefinition.Declared.byUser(type.getValue())))
                .toList());
    }

    /** As much of a user's type as indexes and defaults need to know. */
    private static DataType guess(String sql, DataType before) {
        Matcher sized = SIZED.matcher(sql);
        Matcher timed = TIMED.matcher(sql);
        if (sized.matches()) {
            return DataType.of(DataType.Name.VARCHAR, Integer.parseInt(sized.group(1)), 0);
        }
        if (timed.matches()) {
            return DataType.of(DataType.Name.TIMESTAMP, 0, Integer.parseInt(requireNonNullElse(timed.group(1), "0")));
        }
        return sql.matches("(?i)\\w*(text|blob).*")
                ? DataType.TEXT
                : before.cells().inline() ? before : DataType.of(DataType.Name.OTHER, 1, 0);
    }

    /** The table with columns of other types in the place of their namesakes. No expression on them is known to hold any more. */
    TableDefinition replacing(List<ColumnDefinition> others) {
        Map<String, ColumnDefinition> changed =
                others.stream().collect(toMap(ColumnDefinition::name, column -> column));
        Set<String> names = changed.keySet();
        return new TableDefinition(
                table.name(),
                table.columns().stream()
                        .map(column -> independent(changed.getOrDefault(column.name(), column), names))
                        .toList(),
                table.primaryKey(),
                kept(
                        table.indexes(),
                        index -> index.plainColumns().isPresent() ? List.of() : index.columns(),
                        names,
                        index -> "index " + index.name()),
                kept(table.checks(), check -> check.condition().columns(), names, check -> "check " + check.name()),
                table.foreignKeys(),
                table.comment());
    }

    private ColumnDefinition independent(ColumnDefinition column, Set<String> changed) {
        if (column.fill() instanceof ColumnDefinition.Generated generated
                && (changed.contains(column.name())
                        || !Collections.disjoint(generated.value().columns(), changed))) {
            omit("the expression of generated column " + column.name());
            return column.with(ColumnDefinition.Fill.NONE);
        }
        return column;
    }

    private <T> List<T> kept(
            List<T> parts, Function<T, List<String>> columns, Set<String> changed, Function<T, String> phrase) {
        Map<Boolean, List<T>> whole = parts.stream()
                .collect(Collectors.partitioningBy(part -> Collections.disjoint(columns.apply(part), changed)));
        whole.getOrDefault(false, List.of())
                .forEach(part -> omit(phrase.apply(part).strip() + " on "
                        + String.join(", ", new LinkedHashSet<>(columns.apply(part)))));
        return whole.getOrDefault(true, List.of());
    }

    private void omit(String part) {
        omitted.accept(part + " of " + table.name());
    }

    TableDefinition renamed(UnaryOperator<String> tables, UnaryOperator<String> parts) {
        UnaryOperator<List<String>> all = names -> names.stream().map(parts).toList();
        if (Set.copyOf(all.apply(table.names())).size() < table.names().size()) {
            throw XferException.failed("--snake-case would give two columns of " + table.name()
                    + " one name. Rename one with AS in a --query.");
        }
        String name = tables.apply(table.name());
        return new TableDefinition(
                name,
                table.columns().stream().map(column -> column.renamed(parts)).toList(),
                all.apply(table.primaryKey()),
                table.indexes().stream()
                        .map(index -> new TableDefinition.Index(
                                parts.apply(index.name()),
                                index.unique(),
                                index.parts().stream()
                                        .map(part -> new TableDefinition.Index.Part(
                                                part.value().renamed(parts), part.descending()))
                                        .toList(),
                                index.filter() == null ? null : index.filter().renamed(parts)))
                        .toList(),
                table.checks().stream()
                        .map(check -> new TableDefinition.Check(
                                parts.apply(check.name()), check.condition().renamed(parts)))
                        .toList(),
                table.foreignKeys().stream()
                        .map(key -> new TableDefinition.ForeignKey(
                                parts.apply(key.name()),
                                all.apply(key.columns()),
                                tables.apply(key.parent()),
                                all.apply(key.parentColumns()),
                                key.onUpdate(),
                                key.onDelete(),
                                key.deferred()))
                        .toList(),
                table.comment());
    }
}
