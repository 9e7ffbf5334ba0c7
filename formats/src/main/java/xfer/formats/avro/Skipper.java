package xfer.formats.avro;

import java.io.IOException;
import java.util.Arrays;
import org.apache.avro.Schema;
import xfer.formats.cells.Cursor;
import xfer.values.text.Failures;

/** Passes over the values of a column that is not selected, at any depth: it keeps a stack of its own. Serves one thread. */
final class Skipper {
    private final int maxRecord;
    private Schema[] open = new Schema[16];

    /** For each open record its fields that are left, and for each array or map the items that are left in its block. */
    private long[] left = new long[16];

    private int depth;

    Skipper(int maxRecord) {
        this.maxRecord = maxRecord;
    }

    void skip(Schema schema, Cursor in) throws IOException {
        // A null or an empty record takes no bytes, so the bytes that are left do not bound the work.
        long steps = (long) maxRecord + in.in.length;
        for (enter(schema, in); depth > 0; steps--) {
            if (steps < 0 || depth > maxRecord / 16) {
                throw Failures.tooLarge("a record", maxRecord);
            }
            Schema around = open[depth - 1];
            boolean record = around.getType() == Schema.Type.RECORD;
            long count = left[depth - 1] > 0 || record ? left[depth - 1] : Varints.items(in);
            left[depth - 1] = count - 1;
            if (count == 0) {
                depth--;
            } else if (record) {
                enter(
                        around.getFields()
                                .get(around.getFields().size() - (int) count)
                                .schema(),
                        in);
            } else if (around.getType() == Schema.Type.MAP) {
                in.take(Varints.read(in));
                enter(around.getValueType(), in);
            } else {
                enter(around.getElementType(), in);
            }
        }
    }

    private void enter(Schema schema, Cursor in) {
        switch (schema.getType()) {
            case NULL -> {}
            case BOOLEAN, INT, LONG, ENUM -> Varints.read(in);
            case FLOAT -> in.take(Float.BYTES);
            case DOUBLE -> in.take(Double.BYTES);
            case FIXED -> in.take(schema.getFixedSize());
            case STRING, BYTES -> in.take(Varints.read(in));
            case UNION ->
                enter(schema.getTypes().get(Varints.index(in, schema.getTypes().size())), in);
            case RECORD -> push(schema, schema.getFields().size());
            case ARRAY, MAP -> push(schema, 0);
        }
    }

    private void push(Schema schema, long count) {
        if (depth == open.length) {
            open = Arrays.copyOf(open, 2 * depth);
            left = Arrays.copyOf(left, 2 * depth);
        }
        open[depth] = schema;
        left[depth++] = count;
    }
}
