package xfer.databases.postgresql;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.BadValue;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Bytes;
import xfer.api.data.Conventions;
import xfer.api.data.Type;
import xfer.api.database.RowDecoder;
import xfer.api.database.Selected;
import xfer.api.database.Session;
import xfer.databases.jdbc.ChangeLogs;
import xfer.values.Parser;

/** Decodes the log's text. Values in the usual forms of the usual types are parsed here. For any other the server is asked what a query would make of them. */
final class TupleDecoder implements RowDecoder {

    private final LoggedTable table;
    private final List<PgOutput.TupleLayout> layouts;
    private final List<Selected> selected;

    /** For each selected column its index among the table's. */
    private final int[] indexes;

    private final Parser @Nullable [] parsers;
    private final Tuples tuple = new Tuples();
    private final Batch batch;

    TupleDecoder(LoggedTable table, List<PgOutput.TupleLayout> layouts, List<Selected> selected) {
        this.table = table;
        this.layouts = layouts;
        this.selected = selected;
        this.indexes =
                selected.stream().mapToInt(column -> index(column.name())).toArray();
        List<Parser> known = IntStream.range(0, indexes.length)
                .boxed()
                .flatMap(i -> parser(selected.get(i), table.columns().get(indexes[i])).stream())
                .toList();
        this.parsers = known.size() == indexes.length ? known.toArray(Parser[]::new) : null;
        this.batch = new Batch(indexes.length, Batch.capacity(1), new Bytes(4096));
    }

    private int index(String name) {
        return table.columns().stream()
                .map(LoggedTable.Attribute::name)
                .toList()
                .indexOf(name);
    }

    private static Optional<Parser> parser(Selected selected, LoggedTable.Attribute attribute) {
        Type type = selected.column().type();
        Parser bytes = Parser.bytes();
        if (type.element() != null || !selected.expression().equals(selected.reference())) {
            return Optional.of(bytes)
                    .filter(same -> attribute.plain() && selected.expression().equals(selected.reference() + "::text"));
        }
        Parser usual = Parser.of(type, Conventions.standard(ZoneOffset.UTC));
        return Optional.of(
                switch (type.kind()) {
                    case STRING -> bytes;
                    case BOOLEAN, FLAG -> (in, from, to, out, row) -> out.set(row, in[from] == 't' ? 1 : 0);
                    case INT, LONG, BINARY -> usual;
                    case FLOAT, DOUBLE, DECIMAL -> onlyIfDigitsEnd(type.inline() ? usual : bytes);
                    case TIME ->
                        (in, from, to, out, row) -> {
                            require(in[from] != '2' || in[from + 1] != '4');
                            usual.parse(in, from, to, out, row);
                        };
                    case DATE, TIMESTAMP, INSTANT ->
                        onlyIfDigitsEnd((in, from, to, out, row) -> {
                            require(in[from + 4] == '-');
                            usual.parse(in, from, to, out, row);
                        });
                });
    }

    /** That rules out NaN, the infinities and the years before Christ. */
    private static Parser onlyIfDigitsEnd(Parser parser) {
        return (in, from, to, out, row) -> {
            require(in[to - 1] >= '0' && in[to - 1] <= '9');
            parser.parse(in, from, to, out, row);
        };
    }

    private static void require(boolean usual) {
        if (!usual) {
            throw new BadValue("is not in the usual form");
        }
    }

    private PgOutput.TupleLayout open(Batch logged, int row) {
        int from = logged.vectors[0].from(row);
        tuple.parse(logged.heap.array, from + Integer.BYTES);
        return layouts.get((int) CopyDecoder.INT.get(logged.heap.array, from));
    }

    @Override
    public void decode(Session session, Batch logged, BatchConsumer out) throws SQLException, IOException {
        if (parsers != null && parse(parsers, logged)) {
            batch.drain(out);
            return;
        }
        String casts = IntStream.range(0, indexes.length)
                .mapToObj(i -> "c" + i + "::" + table.columns().get(indexes[i]).base() + " AS "
                        + selected.get(i).reference())
                .collect(joining(", "));
        String order = order();
        session.read(
                "SELECT " + Selected.list(selected) + " FROM (SELECT " + order + ", " + casts + " FROM "
                        + values(logged, indexes, order, "c") + ") t ORDER BY " + order,
                Selected.columns(selected),
                out);
    }

    /** Returns whether all the values were usual ones. */
    private boolean parse(Parser[] each, Batch logged) {
        batch.heap.clear();
        try {
            for (int row = 0; row < logged.rows; row++) {
                List<Integer> cells = open(logged, row).cells();
                for (int column = 0; column < each.length; column++) {
                    int cell = cells.get(indexes[column]);
                    if (cell < 0 || tuple.kind(cell) != Tuples.TEXT) {
                        batch.vectors[column].setNull(row);
                    } else {
                        each[column].parse(
                                logged.heap.array, tuple.from(cell), tuple.to(cell), batch.vectors[column], row);
                    }
                }
            }
        } catch (BadValue unusual) {
            return false;
        }
        batch.rows = logged.rows;
        return true;
    }

    /** A name that no column has, and that none starts with. */
    private String order() {
        String name = "xfer_row";
        while (table.table().columns().toString().contains(name)) {
            name += "_";
        }
        return name;
    }

    /** Some columns of the rows as a relation of texts. They are named by the prefix and their numbers, and follow one that counts the rows. */
    private String values(Batch logged, int[] wanted, String order, String prefix) {
        StringBuilder sql = new StringBuilder("(VALUES ");
        for (int row = 0; row < logged.rows; row++) {
            List<Integer> cells = open(logged, row).cells();
            sql.append(row == 0 ? "(" : ", (").append(row);
            for (int index : wanted) {
                int cell = cells.get(index);
                sql.append(", ")
                        .append(
                                cell < 0 || tuple.kind(cell) != Tuples.TEXT
                                        ? "NULL"
                                        : PostgresTypes.literal(tuple.text(cell)));
            }
            sql.append(')');
        }
        return sql + ") v(" + order
                + IntStream.range(0, wanted.length)
                        .mapToObj(i -> ", " + prefix + i)
                        .collect(joining()) + ")";
    }

    @Override
    public void lookUp(Session session, Batch logged, BatchConsumer out) throws SQLException, IOException {
        int[] key = table.key().stream().mapToInt(this::index).toArray();
        String order = order();
        String equal = IntStream.range(0, key.length)
                .mapToObj(i -> "t." + session.quote(table.key().get(i)) + " = v." + order + i + "::"
                        + table.columns().get(key[i]).base())
                .collect(joining(" AND "));
        // OFFSET keeps the planner from reading the whole table for a few rows, and from sorting large values.
        String sql = "SELECT " + Selected.list(selected) + " FROM (SELECT * FROM " + values(logged, key, order, order)
                + " ORDER BY 1) v, LATERAL (SELECT "
                + selected.stream().map(Selected::reference).collect(joining(", ")) + " FROM "
                + table.table().rows() + " t WHERE " + equal
                + " OFFSET 0) t ORDER BY " + order;
        ChangeLogs.lookUp(session, table.table().name(), sql, selected, logged.rows, out);
    }

    @Override
    public List<String> lacking(Batch logged, int row) {
        List<Integer> cells = open(logged, row).cells();
        return IntStream.of(indexes)
                .filter(index -> cells.get(index) < 0
                        ? table.columns().get(index).generated()
                        : tuple.kind(cells.get(index)) == Tuples.UNCHANGED)
                .mapToObj(index -> table.columns().get(index).name())
                .toList();
    }
}
