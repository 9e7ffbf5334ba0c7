package xfer.api.schema;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table with its constraints and indexes, in terms that every database can map to its own. A part with no name has the empty one. */
public record TableDefinition(
        String name,
        List<ColumnDefinition> columns,
        List<String> primaryKey,
        List<Index> indexes,
        List<Check> checks,
        List<ForeignKey> foreignKeys,
        String comment) {
    /** An index. The filter is that of a partial one. */
    public record Index(
            String name,
            boolean unique,
            List<Part> parts,
            @Nullable Expression filter) {
        public record Part(Expression value, boolean descending) {}

        /** Its columns, if it has nothing else and covers every row. */
        public Optional<List<String>> plainColumns() {
            return filter == null && parts.stream().allMatch(part -> part.value() instanceof Expression.Reference)
                    ? Optional.of(columns())
                    : Optional.empty();
        }

        public Stream<Expression> expressions() {
            return Stream.concat(parts.stream().map(Part::value), Stream.ofNullable(filter));
        }

        public List<String> columns() {
            return expressions().flatMap(value -> value.columns().stream()).toList();
        }
    }

    public record Check(String name, Expression condition) {}

    /** A foreign key. Its actions are in the words of standard SQL, such as "SET NULL". */
    public record ForeignKey(
            String name,
            List<String> columns,
            String parent,
            List<String> parentColumns,
            String onUpdate,
            String onDelete,
            boolean deferred) {
        public static final String NO_ACTION = "NO ACTION";

        public ForeignKey between(List<String> own, String other, List<String> others) {
            return new ForeignKey(name, own, other, others, onUpdate, onDelete, deferred);
        }
    }

    public static TableDefinition of(String name, List<ColumnDefinition> columns, List<String> primaryKey) {
        return new TableDefinition(name, columns, primaryKey, List.of(), List.of(), List.of(), "");
    }

    public ColumnDefinition column(String named) {
        return columns.stream()
                .filter(column -> column.name().equals(named))
                .findFirst()
                .orElseThrow();
    }

    public List<String> names() {
        return columns.stream().map(ColumnDefinition::name).toList();
    }

    /** The columns of each key that a foreign key can refer to. */
    public List<List<String>> uniqueKeys() {
        return Stream.concat(
                        Stream.of(primaryKey).filter(key -> !key.isEmpty()),
                        indexes.stream().filter(Index::unique).flatMap(index -> index.plainColumns().stream()))
                .toList();
    }

    public TableDefinition withColumns(List<ColumnDefinition> others) {
        return new TableDefinition(name, others, primaryKey, indexes, checks, foreignKeys, comment);
    }

    public TableDefinition withForeignKeys(List<ForeignKey> others) {
        return new TableDefinition(name, columns, primaryKey, indexes, checks, others, comment);
    }
}
