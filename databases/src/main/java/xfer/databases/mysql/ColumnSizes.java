package xfer.databases.mysql;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.schema.ColumnDefinition;
import xfer.api.schema.DataType;
import xfer.api.schema.TableDefinition;

/** Fits a table's texts and binary values into InnoDB's limits for a row and for an index. */
final class ColumnSizes {
    /** For an index's columns. */
    private static final int KEY_BYTES = 3072;

    /** For all columns but the long ones, and for the part of a row that has to stay in its page. */
    private static final int ROW_BYTES = 65_000;

    private static final int PAGE_BYTES = 8000;

    /** A longer value can leave its page, and keeps this many bytes there. */
    private static final int MOST_IN_PAGE = 255;

    private static final int POINTER_BYTES = 41;

    /** No value of another kind takes more than a decimal's. */
    private static final int FIXED_BYTES = 30;

    private final TableDefinition table;

    /** In characters or bytes, for each column that has a size. 0 stands for a long type, such as LONGTEXT. */
    private final Map<String, Integer> sizes = new HashMap<>();

    ColumnSizes(TableDefinition table) {
        this.table = table;
        for (ColumnDefinition column : table.columns()) {
            if (column.type().kind() == Kind.STRING || column.type().kind() == Kind.BINARY) {
                int size = column.type().is(DataType.Name.UUID)
                        ? 36
                        : column.type().size();
                sizes.put(column.name(), size > ROW_BYTES / width(column.name()) ? 0 : size);
            }
        }
        List<List<String>> keys = Stream.concat(
                        table.uniqueKeys().stream(),
                        table.foreignKeys().stream().map(TableDefinition.ForeignKey::columns))
                .toList();
        keys.forEach(key -> sizes.putAll(prefixes(key)));
        List<String> free = table.names().stream()
                .filter(name -> sizes.containsKey(name) && keys.stream().noneMatch(key -> key.contains(name)))
                .toList();
        lengthen(free, this::bytes, ROW_BYTES);
        lengthen(free, name -> size(name) == 0 || bytes(name) > MOST_IN_PAGE ? POINTER_BYTES : bytes(name), PAGE_BYTES);
    }

    /** How many bytes each text of an index may have, if all get the same. */
    static int keyBytes(List<Column> index) {
        int texts = (int) index.stream()
                .filter(column -> column.kind() == Kind.STRING || column.kind() == Kind.BINARY)
                .count();
        return (KEY_BYTES - FIXED_BYTES * (index.size() - texts)) / Math.max(1, texts);
    }

    /** Makes the widest columns long ones, until the row fits. */
    private void lengthen(List<String> free, ToIntFunction<String> cost, int limit) {
        int total = table.columns().stream()
                .mapToInt(column -> sizes.containsKey(column.name())
                        ? cost.applyAsInt(column.name()) + 2
                        : column.type().kind() == Kind.DECIMAL ? FIXED_BYTES : Long.BYTES)
                .sum();
        for (String name :
                free.stream().sorted(Comparator.comparingInt(cost).reversed()).toList()) {
            int before = cost.applyAsInt(name);
            if (total > limit && before > POINTER_BYTES) {
                sizes.put(name, 0);
                total -= before - cost.applyAsInt(name);
            }
        }
    }

    private int width(String column) {
        return table.column(column).type().kind() == Kind.BINARY ? 1 : 4;
    }

    private int bytes(String column) {
        return size(column) == 0 ? 12 : size(column) * width(column);
    }

    int size(String column) {
        return sizes.getOrDefault(column, 0);
    }

    /** The sizes to which columns have to be cut so that an index on them fits. Short ones leave their room to the others. */
    Map<String, Integer> prefixes(List<String> index) {
        List<String> texts = index.stream()
                .filter(sizes::containsKey)
                .sorted(Comparator.comparingInt(name -> size(name) == 0 ? Integer.MAX_VALUE : bytes(name)))
                .toList();
        Map<String, Integer> cut = new HashMap<>();
        int room = KEY_BYTES - FIXED_BYTES * (index.size() - texts.size());
        for (int i = 0; i < texts.size(); i++) {
            String name = texts.get(i);
            int share = room / (texts.size() - i) / width(name);
            if (size(name) == 0 || size(name) > share) {
                cut.put(name, share);
            }
            room -= cut.getOrDefault(name, size(name)) * width(name);
        }
        return cut;
    }
}
