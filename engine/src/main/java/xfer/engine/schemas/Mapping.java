package xfer.engine.schemas;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import xfer.api.XferException;
import xfer.values.sql.TableName;
import xfer.values.text.Names;

/**
 * What the user said about the names and types of new tables.
 *
 * @param sqlTypes the target's types, by "column" or by "table.column"
 */
public record Mapping(boolean snakeCase, Map<String, String> sqlTypes) {
    public static final Mapping NONE = new Mapping(false, Map.of());

    public String name(String own) {
        return snakeCase ? Names.snakeCase(own) : own;
    }

    /** The user's types for some columns of one table. Those for other tables' are passed over. */
    public Map<String, String> own(String table, List<String> columns) {
        return types(Map.of(table, columns), typed -> {}).getOrDefault(table, Map.of());
    }

    /** The user's types by table and column, given each table's columns. A type for one table's column wins over that for its namesakes. */
    Map<String, Map<String, String>> types(Map<String, List<String>> columns) {
        return types(columns, typed -> {
            throw XferException.failed("--map-column-sql names \"" + typed + "\", which is not a column."
                    + Names.suggestion(
                            TableName.of(null, typed).name(),
                            columns.values().stream().flatMap(List::stream).toList()));
        });
    }

    private Map<String, Map<String, String>> types(Map<String, List<String>> columns, Consumer<String> unused) {
        Map<String, Map<String, String>> types = new HashMap<>();
        for (String typed : sqlTypes.keySet().stream()
                .sorted(Comparator.comparing(name -> name.contains(".")))
                .toList()) {
            TableName qualified = TableName.of(null, typed);
            Optional<String> only =
                    Optional.ofNullable(qualified.schema()).flatMap(table -> Names.findHeader(table, columns.keySet()));
            boolean used = false;
            for (String table : only.map(Set::of).orElse(columns.keySet())) {
                Optional<String> column = Names.findHeader(
                        only.isPresent() ? qualified.name() : typed, requireNonNull(columns.get(table)));
                column.ifPresent(name -> types.computeIfAbsent(table, first -> new HashMap<>())
                        .put(name, requireNonNull(sqlTypes.get(typed))));
                used |= column.isPresent();
            }
            if (!used) {
                unused.accept(typed);
            }
        }
        return types;
    }
}
