package xfer.databases.mysql.binlog;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Bytes;
import xfer.api.database.ChangeConsumer;

/** Reads the events that map tables and change their rows. A row is handed on as the number of its table's map, and then its image. */
final class RowEvents {
    /** A server gives a table a new id whenever it opens it again. */
    private static final int MOST_IDS = 10_000;

    /** A watched table as some events have it. */
    private record Mapped(Watched watched, int number, boolean readable, TableMap.Cells before, TableMap.Cells after) {}

    /** The event that last gave an id to a table. */
    private record Known(byte[] event, @Nullable Mapped table) {}

    private final Map<List<String>, Watched> watched = new HashMap<>();
    private final UnaryOperator<String> folding;
    private final List<TableMap> maps;
    private final Map<Long, Known> known = new HashMap<>();
    private final Bytes key = new Bytes(64);
    private final Bytes row = new Bytes(1024);

    /** New maps are added to the list. The function gives a name as the server compares it. */
    RowEvents(List<Watched> tables, UnaryOperator<String> folding, List<TableMap> maps) {
        this.folding = folding;
        this.maps = maps;
        tables.forEach(
                table -> watched.put(List.of(folding.apply(table.schema()), folding.apply(table.name())), table));
    }

    /** Between two transactions no id is in use. */
    void rest() {
        if (known.size() > MOST_IDS) {
            known.clear();
        }
    }

    void map(EventBytes event) {
        long id = event.number(6);
        event.skip(2);
        Known before = known.get(id);
        if (before != null && Arrays.equals(before.event, 0, before.event.length, event.in, event.at, event.end)) {
            return;
        }
        byte[] whole = Arrays.copyOfRange(event.in, event.at, event.end);
        Watched table = watched.get(List.of(name(event), name(event)));
        if (table == null) {
            known.put(id, new Known(whole, null));
            return;
        }
        TableMap map = TableMap.read(event);
        if (!maps.contains(map)) {
            maps.add(map);
        }
        known.put(
                id,
                new Known(
                        whole,
                        new Mapped(
                                table,
                                maps.indexOf(map),
                                table.fits(map),
                                new TableMap.Cells(map),
                                new TableMap.Cells(map))));
    }

    private String name(EventBytes event) {
        String name = event.text(event.oneByte());
        event.skip(1);
        return folding.apply(name);
    }

    /** How the rows of an event are stored. */
    enum Form {
        PLAIN,
        COMPRESSED,
        /** With only the changes to their JSON. */
        PARTIAL
    }

    /** Events of the second version have room for more in their headers. */
    void rows(EventBytes event, ChangeConsumer.Operation operation, int version, Form form, ChangeConsumer out)
            throws IOException {
        Known id = known.get(event.number(6));
        if (id == null) {
            throw new IllegalArgumentException("rows of a table that was not mapped");
        }
        Mapped table = id.table();
        if (table == null) {
            return;
        }
        event.skip(2);
        event.skip(version == 2 ? event.number(2) - 2 : 0);
        long count = event.packed();
        boolean update = operation == ChangeConsumer.Operation.UPDATE;
        boolean whole =
                count == table.before().from.length && complete(event, count) && (!update || complete(event, count));
        if (!table.readable() || !whole || form == Form.PARTIAL) {
            String reason = table.readable()
                    ? "a session has logged only part of its rows"
                    : "its events have other columns than the catalog";
            table.watched().reach().forEach(index -> out.gap(index, reason));
            return;
        }
        EventBytes rows = form == Form.COMPRESSED ? Compression.inflated(event) : event;
        while (rows.left() > 0) {
            int first = rows.at;
            table.before().read(rows);
            int second = rows.at;
            if (update) {
                table.after().read(rows);
            }
            if (operation != ChangeConsumer.Operation.INSERT) {
                cascade(table, update, rows.in, out);
            }
            if (table.watched().table() < 0) {
                continue;
            }
            boolean moved = update
                    && (table.watched().key().isEmpty()
                            || differ(table, table.watched().key(), rows.in));
            if (!update || moved) {
                change(
                        table,
                        update ? ChangeConsumer.Operation.DELETE : operation,
                        table.before(),
                        rows.in,
                        first,
                        second,
                        out);
            }
            if (update) {
                change(
                        table,
                        moved ? ChangeConsumer.Operation.INSERT : operation,
                        table.after(),
                        rows.in,
                        second,
                        rows.at,
                        out);
            }
        }
    }

    /** Passes the bits that say which columns the images have. */
    private static boolean complete(EventBytes event, long count) {
        int bits = event.skip((count + 7) / 8);
        for (int column = 0; column < count; column++) {
            if ((event.in[bits + (column >> 3)] >> (column & 7) & 1) == 0) {
                return false;
            }
        }
        return true;
    }

    private static boolean differ(Mapped table, List<Integer> columns, byte[] in) {
        for (int i = 0; i < columns.size(); i++) {
            if (!table.before().same(columns.get(i), in, table.after())) {
                return true;
            }
        }
        return false;
    }

    private static void cascade(Mapped table, boolean update, byte[] in, ChangeConsumer out) {
        for (Watched.Cascade cascade : table.watched().cascades()) {
            if (update ? differ(table, cascade.columns(), in) : cascade.onDelete()) {
                String reason = "a change to " + table.watched().name()
                        + " may have cascaded into it, which the log does not show";
                cascade.reached().forEach(index -> out.gap(index, reason));
            }
        }
    }

    private void change(
            Mapped table,
            ChangeConsumer.Operation operation,
            TableMap.Cells cells,
            byte[] in,
            int from,
            int to,
            ChangeConsumer out)
            throws IOException {
        key.clear();
        List<Integer> columns = table.watched().key();
        for (int i = 0; i < columns.size(); i++) {
            int column = columns.get(i);
            if (cells.from[column] < 0) {
                out.gap(table.watched().table(), "it had another key");
                return;
            }
            key.add(in, cells.from[column], cells.to[column]);
            key.add(cells.to[column] - cells.from[column]);
            key.add(cells.to[column] - cells.from[column] >> Byte.SIZE);
        }
        Bytes.WORD.set(row.array, 0, (long) table.number());
        row.length = Integer.BYTES;
        row.add(in, from, to);
        out.change(table.watched().table(), operation, key, row, table.watched().partial());
    }
}
