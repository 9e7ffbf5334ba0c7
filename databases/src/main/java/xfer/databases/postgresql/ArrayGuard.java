package xfer.databases.postgresql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.ZoneOffset;
import xfer.api.data.BadValue;
import xfer.api.data.Bytes;
import xfer.api.data.Conventions;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.database.Guard;
import xfer.values.CellText;
import xfer.values.JsonCells;
import xfer.values.ListElements;
import xfer.values.Parser;
import xfer.values.Printer;

/**
 * Respells a list in JSON as an array's text, with each element held to what a column of its type would take. Lists of lists get more
 * dimensions. Any other text is left to the server.
 *
 * @param json whether the elements are JSON themselves, so that an inner list is one element
 */
record ArrayGuard(Type element, boolean json, char delimiter) implements Guard {
    private static final byte[] NULL = "NULL".getBytes(US_ASCII);
    private static final int MAX_DIMENSIONS = 6;

    @Override
    public void check(Vector cells, int row, Conventions conventions) {
        byte[] in = cells.heap.array;
        int from = cells.from(row);
        int to = cells.to(row);
        // An array's own text may start with its bounds in brackets, but ends in a brace.
        if (cells.states[row] == Vector.VALUE && from < to && in[from] == '[' && in[to - 1] != '}') {
            Respelling text = new Respelling(conventions, cells.heap);
            int start = cells.heap.length;
            text.list(in, from, to, 1);
            cells.setTail(row, start);
            cells.rounded += text.cell.rounded;
        }
    }

    private final class Respelling {
        private final Vector cell = new Vector(1, new Bytes(64));
        private final CellText printer = new CellText(
                element, element.kind() == Kind.INSTANT ? Printer.utc() : Printer.of(element, ZoneOffset.UTC));
        private final Parser parser;
        private final Bytes out;

        Respelling(Conventions conventions, Bytes out) {
            this.parser = JsonCells.parser(element, conventions);
            this.out = out;
        }

        void list(byte[] in, int from, int to, int dimension) {
            ListElements list = new ListElements(Type.JSON);
            int count = list.add(in, from, to);
            if (dimension > MAX_DIMENSIONS || (dimension > 1 && count == 0)) {
                throw new BadValue(
                        "has lists in it that are empty or too deep for an array; load it into a JSON or a text column");
            }
            Vector items = list.cells();
            out.add('{');
            for (int i = 0; i < count; i++) {
                if (i > 0) {
                    out.add(delimiter);
                }
                if (items.states[i] == Vector.NULL) {
                    out.add(NULL);
                } else if (!json && items.heap.array[items.from(i)] == '[') {
                    list(items.heap.array, items.from(i), items.to(i), dimension + 1);
                } else {
                    value(items, i);
                }
            }
            out.add('}');
        }

        private void value(Vector items, int index) {
            cell.heap.clear();
            try {
                parser.parse(items.heap.array, items.from(index), items.to(index), cell, 0);
            } catch (BadValue e) {
                throw e.inside(items.text(index).replaceAll("^\"|\"$", ""));
            }
            out.add('"');
            if (element.kind() == Kind.BINARY) {
                out.add("\\\\x");
                printer.append(cell, 0, out);
            } else if (element.kind() == Kind.STRING) {
                escaped(cell.heap.array, cell.from(0), cell.to(0));
            } else {
                printer.append(cell, 0, out);
            }
            out.add('"');
        }

        private void escaped(byte[] in, int from, int to) {
            for (int at = from; at < to; at++) {
                if (in[at] == '"' || in[at] == '\\') {
                    out.add('\\');
                }
                out.add(in[at]);
            }
        }
    }
}
