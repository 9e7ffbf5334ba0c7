package xfer.formats.avro;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Batch;
import xfer.api.data.Vector;
import xfer.formats.cells.Cursor;
import xfer.formats.cells.NestedText;
import xfer.formats.cells.RowCoding;
import xfer.formats.cells.SparkCalendar;

/** Decodes the selected fields of a file's records into a batch. Serves one thread. */
final class RecordDecoder {
    @FunctionalInterface
    private interface FieldDecoder {
        void read(Cursor in, Vector out, int row) throws IOException;
    }

    private final List<StoredSchema.Field> fields;
    private final List<Integer> mapping;
    private final SparkCalendar calendar;
    private final NestedText text;
    private final RowCoding.@Nullable Decoder[] plain;
    private final FieldDecoder[] others;

    RecordDecoder(StoredSchema schema, List<Integer> mapping, int maxRecord) {
        this.fields = schema.fields();
        this.mapping = mapping;
        this.calendar = new SparkCalendar(schema.elements().metadata());
        this.text = new NestedText(maxRecord);
        this.plain = new RowCoding.Decoder[fields.size()];
        this.others = new FieldDecoder[fields.size()];
        Skipper skipper = new Skipper(maxRecord);
        NestedValues nested = new NestedValues(schema.elements(), text);
        for (int i = 0; i < plain.length; i++) {
            StoredSchema.Field field = fields.get(i);
            if (mapping.get(i) < 0) {
                others[i] = (in, out, row) -> skipper.skip(field.schema(), in);
            } else if (field.scalar().isPresent()) {
                plain[i] = field.scalar().get().decoder();
            } else {
                NestedText.Value<Cursor> value = nested.of(field.schema());
                others[i] = (in, out, row) -> text.cell(field.column().name(), value, in, out, row);
            }
        }
    }

    /** Reads so many records, or fewer if the batch's heap reaches the given length first. */
    Batch read(Cursor in, long rows, Batch batch, int heapLength) throws IOException {
        for (; batch.rows < rows && batch.heap.length < heapLength; batch.rows++) {
            text.startRecord(batch.heap);
            for (int i = 0; i < plain.length; i++) {
                RowCoding.Decoder decoder = plain[i];
                if (decoder != null) {
                    decoder.read(in, batch.vectors[i], batch.rows);
                } else {
                    others[i].read(in, batch.vectors[i], batch.rows);
                }
            }
        }
        for (int i = 0; i < plain.length && calendar.legacy(); i++) {
            if (mapping.get(i) >= 0) {
                calendar.restore(fields.get(i).column().kind(), batch.vectors[i], batch.rows);
            }
        }
        return batch;
    }
}
