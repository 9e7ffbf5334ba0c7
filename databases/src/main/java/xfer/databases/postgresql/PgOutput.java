package xfer.databases.postgresql;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;
import xfer.api.data.Bytes;
import xfer.api.database.ChangeConsumer;

/** Reads pgoutput's messages about rows. A row is handed on as the number of its layout, and then its tuple. */
final class PgOutput {
    /** Types in each of which a value has the same text as in the others. */
    private static final List<Set<Integer>> ALIKE =
            List.of(Set.of(Oid.INT2, Oid.INT4, Oid.INT8, Oid.NUMERIC), Set.of(Oid.TEXT, Oid.VARCHAR));

    /**
     * How the rows of a table, or of one of its partitions, are sent.
     *
     * @param width how many cells each has
     * @param cells for each of the table's wanted columns its place in a tuple, or -1
     * @param key the places of the key's columns
     * @param readable false if the rows lack a key column, or were logged when a column had another type
     * @param generated whether a wanted column is one that the server computes and does not send
     */
    record TupleLayout(
            int number,
            int table,
            int width,
            List<Integer> cells,
            List<Integer> key,
            boolean readable,
            boolean generated) {}

    private final List<LoggedTable> tables;
    private final Map<Integer, Integer> tableOf = new HashMap<>();
    private final Map<Integer, TupleLayout> current = new HashMap<>();
    private final List<TupleLayout> layouts = new ArrayList<>();
    private final Tuples older = new Tuples();
    private final Tuples newer = new Tuples();
    private final Bytes key = new Bytes(64);
    private final Bytes olderKey = new Bytes(64);
    private final Bytes row = new Bytes(1024);

    PgOutput(List<LoggedTable> tables) {
        this.tables = tables;
        for (int table = 0; table < tables.size(); table++) {
            for (LoggedTable.Leaf leaf : tables.get(table).leaves()) {
                tableOf.put(leaf.oid(), table);
            }
        }
    }

    List<TupleLayout> layouts() {
        return layouts;
    }

    /** Takes the description of a relation. One that is no longer a partition has taken its rows with it, and is passed over. */
    void describe(byte[] message, int from) {
        ByteBuffer in = ByteBuffer.wrap(message, from + 1, message.length - from - 1);
        int oid = in.getInt();
        Integer index = tableOf.get(oid);
        if (index == null) {
            return;
        }
        name(in);
        name(in);
        in.get();
        List<String> names = new ArrayList<>();
        List<Integer> types = new ArrayList<>();
        for (int left = in.getShort(); left > 0; left--) {
            in.get();
            names.add(name(in));
            types.add(in.getInt());
            in.getInt();
        }
        LoggedTable table = tables.get(index);
        List<Integer> cells = table.columns().stream()
                .map(column -> names.indexOf(column.name()))
                .toList();
        List<Integer> keys = table.key().stream().map(names::indexOf).toList();
        boolean readable = !keys.contains(-1);
        boolean generated = false;
        for (int i = 0; i < cells.size(); i++) {
            LoggedTable.Attribute column = table.columns().get(i);
            generated |= cells.get(i) < 0 && column.generated();
            readable &= cells.get(i) < 0 || alike(types.get(cells.get(i)), column.type());
        }
        TupleLayout layout = new TupleLayout(layouts.size(), index, names.size(), cells, keys, readable, generated);
        TupleLayout before = current.get(oid);
        if (before == null
                || !layout.equals(new TupleLayout(
                        layouts.size(),
                        index,
                        before.width,
                        before.cells,
                        before.key,
                        before.readable,
                        before.generated))) {
            layouts.add(layout);
            current.put(oid, layout);
        }
    }

    private static boolean alike(int sent, int declared) {
        return sent == declared
                || ALIKE.stream().anyMatch(family -> family.contains(sent) && family.contains(declared));
    }

    private static String name(ByteBuffer in) {
        Bytes name = new Bytes(64);
        for (byte next = in.get(); next != 0; next = in.get()) {
            name.add(next);
        }
        return name.toString();
    }

    /** The layout that holds now for a message. Null unless it is about a row of a followed table. */
    @Nullable
    TupleLayout layoutOf(byte[] message, int from) {
        if (message[from] == 'T') {
            return null;
        }
        int oid = (int) CopyDecoder.INT.get(message, from + 1);
        TupleLayout layout = current.get(oid);
        if (layout == null && tableOf.containsKey(oid)) {
            throw new IllegalArgumentException("a row of a relation that was not described");
        }
        return layout;
    }

    /** Hands on an insert, an update or a delete. */
    void change(byte[] message, int from, TupleLayout layout, ChangeConsumer out) throws IOException {
        if (!layout.readable()) {
            out.gap(layout.table(), "its definition has changed");
            return;
        }
        int at = from + 1 + Integer.BYTES;
        boolean hasOlder = message[at] != 'N';
        if (hasOlder) {
            at = older.parse(message, at + 1);
            if (!keyOf(older, layout, olderKey, out)) {
                return;
            }
        }
        if (message[from] == 'D' && hasOlder) {
            delete(layout, out);
            return;
        }
        newer.parse(message, at + 1);
        if (hasOlder && newer.hasUnchanged()) {
            Bytes whole = new Bytes(message.length);
            newer.copyOver(older, whole);
            newer.parse(whole.array, 0);
        }
        if (!keyOf(newer, layout, key, out)) {
            return;
        }
        boolean moved = hasOlder
                && (layout.key().isEmpty()
                        || !Arrays.equals(key.array, 0, key.length, olderKey.array, 0, olderKey.length));
        if (moved) {
            delete(layout, out);
        }
        out.change(
                layout.table(),
                message[from] == 'I' || moved ? ChangeConsumer.Operation.INSERT : ChangeConsumer.Operation.UPDATE,
                key,
                numbered(newer, layout),
                layout.generated()
                        || (newer.hasUnchanged()
                                && layout.cells().stream()
                                        .anyMatch(cell -> cell >= 0 && newer.kind(cell) == Tuples.UNCHANGED)));
    }

    private void delete(TupleLayout layout, ChangeConsumer out) throws IOException {
        out.change(layout.table(), ChangeConsumer.Operation.DELETE, olderKey, numbered(older, layout), false);
    }

    /** No text has a zero byte, so one ends each cell. Returns false for a row from a time when the table had another key. */
    private static boolean keyOf(Tuples tuple, TupleLayout layout, Bytes cells, ChangeConsumer out) {
        cells.clear();
        for (int i = 0; i < layout.key().size(); i++) {
            int cell = layout.key().get(i);
            if (tuple.kind(cell) != Tuples.TEXT) {
                out.gap(layout.table(), "it had another key");
                return false;
            }
            tuple.copyText(cell, cells);
            cells.add(0);
        }
        return true;
    }

    private Bytes numbered(Tuples tuple, TupleLayout layout) {
        if (tuple.count() != layout.width()) {
            throw new IllegalArgumentException("a row with other cells than its relation");
        }
        CopyDecoder.INT.set(row.array, 0, layout.number());
        row.length = Integer.BYTES;
        tuple.copy(row);
        return row;
    }

    /** Hands on a truncation, for those of its tables that are wanted. */
    void truncate(byte[] message, int from, IntPredicate wanted, ChangeConsumer out) throws IOException {
        ByteBuffer in = ByteBuffer.wrap(message, from + 1, message.length - from - 1);
        int count = in.getInt();
        in.get();
        Map<Integer, Integer> emptied = new TreeMap<>();
        for (int i = 0; i < count; i++) {
            Optional.ofNullable(tableOf.get(in.getInt()))
                    .filter(wanted::test)
                    .ifPresent(table -> emptied.merge(table, 1, Integer::sum));
        }
        for (Map.Entry<Integer, Integer> table : emptied.entrySet()) {
            if (table.getValue() == tables.get(table.getKey()).leaves().size()) {
                out.change(table.getKey(), ChangeConsumer.Operation.TRUNCATE, new Bytes(0), new Bytes(0), false);
            } else {
                out.gap(table.getKey(), "one of its partitions was truncated");
            }
        }
    }
}
