package xfer.databases.mysql.binlog;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.database.RowDecoder;
import xfer.api.database.Selected;
import xfer.api.database.Selection;
import xfer.api.database.Session;
import xfer.databases.jdbc.ChangeLogs;
import xfer.values.Parser;

/** Decodes a row's image by way of the text that a query would give, so that both take the same parsers. */
public final class ImageDecoder implements RowDecoder {
    /** The server compares each row that it finds with each key of a statement. */
    private static final int KEYS_AT_ONCE = 100;

    private final Watched table;
    private final String from;
    private final List<TableMap> maps;
    private final List<Selected> selected;
    private final int[] places;
    private final CatalogColumn.@Nullable Spelling[] spellings;
    private final Parser[] parsers;
    private final List<String> lacking = new ArrayList<>();
    private final Map<Integer, TableMap.Cells> found = new HashMap<>();
    private final Bytes text = new Bytes(256);
    private final Batch batch;
    private TableMap map = new TableMap(List.of(), List.of());

    /** The table's rows are selected from {@code from}. The function gives the parser of a query's text. */
    public ImageDecoder(
            Watched table,
            String from,
            List<TableMap> maps,
            List<Selected> selected,
            Function<Column, Parser> parsing) {
        List<String> names = table.columns().stream().map(CatalogColumn::name).toList();
        this.table = table;
        this.from = from;
        this.maps = maps;
        this.selected = selected;
        this.places = selected.stream()
                .mapToInt(column -> names.indexOf(column.name()))
                .toArray();
        this.spellings = new CatalogColumn.Spelling[places.length];
        this.parsers =
                selected.stream().map(column -> parsing.apply(column.column())).toArray(Parser[]::new);
        this.batch = new Batch(places.length);
        for (int i = 0; i < places.length; i++) {
            CatalogColumn column = table.columns().get(places[i]);
            if (column.decodable(selected.get(i))) {
                spellings[i] = column.spelling().orElseThrow();
            } else {
                lacking.add(column.name());
            }
        }
    }

    private TableMap.Cells open(Batch logged, int row) {
        EventBytes image = new EventBytes(logged.heap.array, logged.vectors[0].from(row), logged.vectors[0].to(row));
        int number = (int) image.number(Integer.BYTES);
        map = maps.get(number);
        TableMap.Cells cells = found.computeIfAbsent(number, first -> new TableMap.Cells(maps.get(first)));
        cells.read(image);
        return cells;
    }

    private void spell(CatalogColumn.Spelling spelling, Batch logged, TableMap.Cells cells, int place) {
        text.clear();
        try {
            spelling.append(
                    logged.heap.array,
                    cells.from[place],
                    cells.to[place],
                    map.sizes().get(place),
                    text);
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            throw ChangeLogs.damaged(e);
        }
    }

    @Override
    public void decode(Session session, Batch logged, BatchConsumer out) throws IOException {
        for (int row = 0; row < logged.rows; row++) {
            TableMap.Cells cells = open(logged, row);
            for (int column = 0; column < places.length; column++) {
                CatalogColumn.Spelling spelling = spellings[column];
                if (spelling == null || cells.from[places[column]] < 0) {
                    batch.vectors[column].setNull(batch.rows);
                } else {
                    spell(spelling, logged, cells, places[column]);
                    parsers[column].parse(text.array, 0, text.length, batch.vectors[column], batch.rows);
                }
            }
            batch.endRow(out);
        }
        batch.drain(out);
    }

    @Override
    public void lookUp(Session session, Batch logged, BatchConsumer out) throws SQLException, IOException {
        for (int first = 0; first < logged.rows; first += KEYS_AT_ONCE) {
            List<String> keys = IntStream.range(first, Math.min(logged.rows, first + KEYS_AT_ONCE))
                    .mapToObj(row -> condition(session, logged, row))
                    .toList();
            String sql = Selection.of(from).and(String.join(" OR ", keys)).select(Selected.list(selected));
            String order = IntStream.range(0, keys.size())
                    .mapToObj(i -> " WHEN " + keys.get(i) + " THEN " + i)
                    .collect(joining("", " ORDER BY CASE", " END"));
            ChangeLogs.lookUp(session, table.name(), sql + order, selected, keys.size(), out);
        }
    }

    /** Text goes as hex, so that no mode of the server reads it otherwise. */
    private String condition(Session session, Batch logged, int row) {
        TableMap.Cells cells = open(logged, row);
        StringJoiner all = new StringJoiner(" AND ");
        for (int place : table.key()) {
            CatalogColumn column = table.columns().get(place);
            spell(column.spelling().orElseThrow(), logged, cells, place);
            String name = session.quote(column.name());
            if (column.type().matches(".*int|decimal|bit|year|timestamp")
                    && !column.type().contains("point")) {
                all.add((column.type().equals("timestamp") ? "UNIX_TIMESTAMP(" + name + ")" : name) + " = " + text);
            } else {
                boolean bytes = column.charset().isEmpty() && !column.type().matches("date.*|time|uuid");
                all.add(name + (bytes ? " = X'" : " = _utf8mb4 X'")
                        + HexFormat.of().formatHex(text.array, 0, text.length) + "'");
            }
        }
        return all.toString();
    }

    @Override
    public List<String> lacking(Batch logged, int row) {
        return lacking;
    }
}
