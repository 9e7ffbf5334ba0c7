package xfer.formats.cells;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import xfer.api.data.Bytes;
import xfer.api.data.Vector;
import xfer.values.JsonCells;
import xfer.values.text.Failures;
import xfer.values.text.Json;

/**
 * Spells lists, maps and structs as compact JSON at the end of a batch's heap, within the limits on depth and on a record's size. Each
 * value is followed by a comma, which whatever ends the enclosing value takes back. Serves one thread.
 */
public final class NestedText {
    /** The most lists, maps and structs that may enclose a value. */
    public static final int MAX_DEPTH = 100;

    private static final byte[] NULL = "null".getBytes(US_ASCII);

    /** Moves the next value of some input into the text. */
    @FunctionalInterface
    public interface Value<T> {
        void add(T in) throws IOException;
    }

    private final int maxRecord;

    private final Vector scratch = new Vector(1, new Bytes(64));
    private Bytes out = new Bytes(0);
    private String column = "";
    private int recordStart;
    private int depth;

    public NestedText(int maxRecord) {
        this.maxRecord = maxRecord;
    }

    public static IOException tooDeep(String column) {
        return new IOException("column " + column + " is nested more than " + MAX_DEPTH
                + " levels deep. Flatten it, or leave it out with --columns");
    }

    /** What precedes the value of a struct's field. */
    public static byte[] label(String field) {
        return (Json.line(field) + ":").getBytes(UTF_8);
    }

    public void startRecord(Bytes heap) {
        out = heap;
        recordStart = heap.length;
    }

    /** Makes a cell of the next value. */
    public <T> void cell(String name, Value<T> value, T in, Vector cells, int row) throws IOException {
        column = name;
        int start = out.length;
        value.add(in);
        out.length--;
        if (Bytes.equal(out.array, start, out.length, NULL)) {
            out.length = start;
            cells.setNull(row);
        } else {
            cells.setTail(row, start);
        }
    }

    public void open(char bracket) throws IOException {
        if (++depth > MAX_DEPTH) {
            throw tooDeep(column);
        }
        out.add(bracket);
    }

    public void close(char bracket) throws IOException {
        depth--;
        out.length -= out.array[out.length - 1] == ',' ? 1 : 0;
        out.add(bracket);
        endValue();
    }

    public void addLabel(byte[] label) {
        out.add(label);
    }

    /** Adds a map's key, which JSON needs to be a string whatever its type. */
    public <T> void addKey(Value<T> key, T in) throws IOException {
        int start = out.length;
        key.add(in);
        out.length--;
        if (Bytes.equal(out.array, start, out.length, NULL)) {
            throw new IOException("a map in column " + column + " has a NULL key");
        }
        if (out.array[start] != '"') {
            scratch().setBytes(0, out.array, start, out.length);
            out.length = start;
            JsonCells.string(scratch.heap.array, 0, scratch.heap.length, out);
        }
        out.add(':');
    }

    /** Takes the next value, and leaves it out of the text. */
    public <T> void pass(Value<T> value, T in) throws IOException {
        int start = out.length;
        value.add(in);
        out.length = start;
    }

    public void addNull() throws IOException {
        out.add(NULL);
        endValue();
    }

    /** A cell to decode one plain value into, at row 0, for {@link #add}. */
    public Vector scratch() {
        scratch.heap.clear();
        return scratch;
    }

    /** Adds the value that is in the scratch cell. */
    public void add(JsonCells spelling) throws IOException {
        spelling.append(scratch, 0, out);
        endValue();
    }

    private void endValue() throws IOException {
        if (out.length - recordStart > maxRecord) {
            throw Failures.tooLarge("a record, with column " + column + ",", maxRecord);
        }
        out.add(',');
    }
}
