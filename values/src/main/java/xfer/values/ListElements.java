package xfer.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.ZoneOffset;
import xfer.api.data.BadValue;
import xfer.api.data.Bytes;
import xfer.api.data.Conventions;
import xfer.api.data.Type;
import xfer.api.data.Vector;

/**
 * The elements of lists, as the cells of a column. It reads a list in JSON, or packed: a zero byte and then, for each
 * element, its state, its long or its length, and its bytes. Serves one thread.
 */
public final class ListElements {
    private static final byte PACKED = 0;
    private static final int ELEMENT_BYTES = 1 + Long.BYTES;

    private final boolean inline;
    private final Parser parser;
    private final Bytes heap = new Bytes(64);
    private Vector cells = new Vector(8, heap);
    private int count;

    public ListElements(Type element, Conventions conventions) {
        this.inline = element.inline();
        this.parser = JsonCells.parser(element, conventions);
    }

    /** For lists that xfer spelled. */
    public ListElements(Type element) {
        this(element, Conventions.standard(ZoneOffset.UTC));
    }

    public static void startPacked(Bytes out) {
        out.add(PACKED);
    }

    /** Appends an element to a packed list. */
    public static void pack(Vector element, int row, boolean inline, Bytes out) {
        byte state = element.states[row];
        boolean slice = isSlice(state, inline);
        byte[] target = out.reserve(ELEMENT_BYTES);
        target[out.length] = state;
        Bytes.WORD.set(target, out.length + 1, slice ? (long) (int) element.values[row] : element.values[row]);
        out.length += ELEMENT_BYTES;
        if (slice) {
            out.add(element.heap.array, element.from(row), element.to(row));
        }
    }

    private static boolean isSlice(byte state, boolean inline) {
        return state == Vector.VERBATIM || (state == Vector.VALUE && !inline);
    }

    /** All the elements since {@link #clear}. Adding a list may replace the vector. */
    public Vector cells() {
        return cells;
    }

    public void clear() {
        count = 0;
        heap.clear();
    }

    /** Adds the elements of a cell, and returns how many it has. */
    public int add(Vector lists, int row) {
        return add(lists.heap.array, lists.from(row), lists.to(row));
    }

    public int add(byte[] in, int from, int to) {
        int before = count;
        if (from < to && in[from] == PACKED) {
            unpack(in, from + 1, to);
        } else {
            parse(in, from, to);
        }
        return count - before;
    }

    private int next() {
        if (count == cells.states.length) {
            Vector larger = new Vector(2 * count, heap);
            System.arraycopy(cells.states, 0, larger.states, 0, count);
            System.arraycopy(cells.values, 0, larger.values, 0, count);
            larger.rounded = cells.rounded;
            cells = larger;
        }
        return count++;
    }

    private void unpack(byte[] in, int from, int to) {
        for (int at = from; at < to; ) {
            int row = next();
            byte state = in[at];
            long value = (long) Bytes.WORD.get(in, at + 1);
            at += ELEMENT_BYTES;
            if (isSlice(state, inline)) {
                cells.setBytes(row, in, at, at + (int) value);
                at += (int) value;
            } else {
                cells.values[row] = value;
            }
            cells.states[row] = state;
        }
    }

    private void parse(byte[] in, int from, int to) {
        int at = JsonCells.skipSpace(in, from, to);
        require(at < to && in[at] == '[');
        at = JsonCells.skipSpace(in, at + 1, to);
        for (boolean more = at < to && in[at] != ']'; more; ) {
            int end = endOfValue(in, at, to);
            element(in, at, end);
            at = JsonCells.skipSpace(in, end, to);
            more = at < to && in[at] == ',';
            at = more ? JsonCells.skipSpace(in, at + 1, to) : at;
        }
        require(at < to && in[at] == ']' && JsonCells.skipSpace(in, at + 1, to) == to);
    }

    private void element(byte[] in, int from, int to) {
        require(from < to);
        int row = next();
        try {
            if (Bytes.equal(in, from, to, JsonCells.NULL)) {
                cells.setNull(row);
            } else {
                parser.parse(in, from, to, cells, row);
            }
        } catch (BadValue e) {
            int quote = in[from] == '"' ? 1 : 0;
            throw e.inside(new String(in, from + quote, to - from - 2 * quote, UTF_8));
        }
    }

    private static int endOfValue(byte[] in, int from, int to) {
        int depth = 0;
        for (int at = from; at < to; at++) {
            byte b = in[at];
            if (depth == 0 && (b == ',' || b == ']' || JsonCells.isSpace(b))) {
                return at;
            } else if (b == '"') {
                for (at++; at < to && in[at] != '"'; at++) {
                    at += in[at] == '\\' ? 1 : 0;
                }
            } else if (b == '[' || b == '{') {
                depth++;
            } else if (b == ']' || b == '}') {
                depth--;
            }
            if (depth == 0 && at < to && (b == '"' || b == ']' || b == '}')) {
                return at + 1;
            }
        }
        throw notAList();
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw notAList();
        }
    }

    private static BadValue notAList() {
        return new BadValue("is not a list in JSON, such as [1,2] or [\"a\",\"b\"]");
    }
}
