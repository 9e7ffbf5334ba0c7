package xfer.formats.parquet;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import xfer.formats.cells.Elements;
import xfer.formats.cells.NestedText;

/** Puts the nested values of a row group together from the entries of their leaves. Each step is given the repetition level that it is at. */
record Assembly(Map<Field.Leaf, ColumnChunkReader> readers, Elements elements, NestedText text) {
    NestedText.Value<Integer> of(Field field) {
        if (field instanceof Field.Absent) {
            return level -> text.addNull();
        }
        ColumnChunkReader[] leaves = field.leaves().stream().map(readers::get).toArray(ColumnChunkReader[]::new);
        NestedText.Value<Integer> present = field instanceof Field.Leaf leaf
                ? leaf(leaf.stored(), leaves[0])
                : field instanceof Field.Repeated many ? repeated(many, leaves) : struct((Field.Struct) field);
        int defined = field.defined();
        return level -> {
            if (leaves[0].definition() >= defined) {
                present.add(level);
            } else {
                skip(leaves, level);
                text.addNull();
            }
        };
    }

    private NestedText.Value<Integer> leaf(StoredColumn stored, ColumnChunkReader reader) {
        return elements.value(stored.column().type(), stored::legacy, reader::take, text);
    }

    private NestedText.Value<Integer> struct(Field.Struct struct) {
        List<byte[]> labels = struct.names().stream().map(NestedText::label).toList();
        List<NestedText.Value<Integer>> values =
                struct.fields().stream().map(this::of).toList();
        return level -> {
            text.open('{');
            for (int i = 0; i < labels.size(); i++) {
                text.addLabel(labels.get(i));
                values.get(i).add(level);
            }
            text.close('}');
        };
    }

    private NestedText.Value<Integer> repeated(Field.Repeated many, ColumnChunkReader[] leaves) {
        NestedText.Value<Integer> key = many.key() == null ? null : of(many.key());
        NestedText.Value<Integer> element = of(many.element());
        Integer further = many.repeated();
        return level -> {
            text.open(key == null ? '[' : '{');
            boolean more = leaves[0].definition() > many.defined();
            if (!more) {
                skip(leaves, level);
            }
            for (Integer at = level; more; at = further, more = leaves[0].repetition() == further) {
                if (key != null) {
                    text.addKey(key, at);
                }
                element.add(at);
            }
            text.close(key == null ? ']' : '}');
        };
    }

    /** A field that is NULL or empty has one entry in each of its leaves, and they must agree. */
    private static void skip(ColumnChunkReader[] leaves, int level) throws IOException {
        int definition = leaves[0].definition();
        for (ColumnChunkReader leaf : leaves) {
            leaf.skip(level, definition);
        }
    }
}
