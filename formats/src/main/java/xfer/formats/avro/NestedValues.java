package xfer.formats.avro;

import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import xfer.formats.cells.Cursor;
import xfer.formats.cells.Elements;
import xfer.formats.cells.NestedText;
import xfer.formats.cells.SparkCalendar;

/** Decodes Avro's arrays, maps, records and unions into JSON text. A union is the value of its branch. Serves one thread. */
final class NestedValues {

    private final Elements elements;
    private final NestedText text;
    private final IdentityHashMap<Schema, NestedText.Value<Cursor>> records = new IdentityHashMap<>();

    NestedValues(Elements elements, NestedText text) {
        this.elements = elements;
        this.text = text;
    }

    NestedText.Value<Cursor> of(Schema schema) {
        Scalar scalar = Scalar.of(schema).orElse(null);
        if (scalar != null) {
            return elements.value(
                    scalar.type(),
                    SparkCalendar::legacy,
                    (in, cell) -> scalar.decoder().read(in, cell, 0),
                    text);
        }
        return switch (schema.getType()) {
            case ARRAY -> items(null, of(schema.getElementType()));
            case MAP -> items(of(Schema.create(Schema.Type.STRING)), of(schema.getValueType()));
            case UNION -> {
                List<NestedText.Value<Cursor>> branches =
                        schema.getTypes().stream().map(this::of).toList();
                yield in -> branches.get(Varints.index(in, branches.size())).add(in);
            }
            default -> records.computeIfAbsent(schema, Fields::new);
        };
    }

    private NestedText.Value<Cursor> items(NestedText.@Nullable Value<Cursor> key, NestedText.Value<Cursor> item) {
        return in -> {
            text.open(key == null ? '[' : '{');
            for (long count = Varints.items(in); count > 0; count = count > 1 ? count - 1 : Varints.items(in)) {
                if (key != null) {
                    text.addKey(key, in);
                }
                item.add(in);
            }
            text.close(key == null ? ']' : '}');
        };
    }

    /** A record may hold itself, so its fields are looked at only when the first such value is met. */
    private final class Fields implements NestedText.Value<Cursor> {
        private final List<Schema.Field> fields;
        private final List<byte[]> labels = new ArrayList<>();
        private final List<NestedText.Value<Cursor>> values = new ArrayList<>();

        Fields(Schema record) {
            this.fields = record.getFields();
        }

        @Override
        public void add(Cursor in) throws IOException {
            text.open('{');
            for (int i = 0; i < fields.size(); i++) {
                if (i == values.size()) {
                    labels.add(NestedText.label(fields.get(i).name()));
                    values.add(of(fields.get(i).schema()));
                }
                text.addLabel(labels.get(i));
                values.get(i).add(in);
            }
            text.close('}');
        }
    }
}
