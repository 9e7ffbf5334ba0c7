package xfer.formats.parquet;

import static java.util.stream.Collectors.toCollection;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import xfer.api.data.Vector;
import xfer.formats.cells.Cursor;
import xfer.formats.cells.Elements;
import xfer.formats.cells.NestedText;

/** Puts the nested values of a row group together from the entries of their leaves. Each step is given the repetition level that it is at. */
final class Assembly {
    private final Map<Field.Leaf, ColumnChunkReader> readers;
    private final Elements elements;
    private final NestedText text;
    private final Variants variants;

    Assembly(Map<Field.Leaf, ColumnChunkReader> readers, Elements elements, NestedText text) {
        this.readers = readers;
        this.elements = elements;
        this.text = text;
        this.variants = new Variants(text);
    }

    /**
     * The leaves under a field, whose next entries say whether it is there.
     *
     * @param inner the least repetition level of a list within the field
     */
    private record Leaves(ColumnChunkReader[] all, int defined, int inner) {
        boolean present() throws IOException {
            return all.length > 0 && all[0].definition() >= defined;
        }

        /** A field that is NULL or empty has one entry in each of its leaves, and they must agree. */
        void skip(int level) throws IOException {
            int definition = all.length > 0 ? all[0].definition() : 0;
            for (ColumnChunkReader leaf : all) {
                leaf.skip(level, definition);
                // DuckDB gives a NULL array of fixed size an entry for each element that it would have had.
                while (inner != Integer.MAX_VALUE && leaf.repetition() >= inner) {
                    leaf.skip(leaf.repetition(), definition);
                }
            }
        }
    }

    private Leaves leaves(Field field) {
        return new Leaves(
                field.leaves().stream().map(readers::get).toArray(ColumnChunkReader[]::new),
                field.defined(),
                inner(field));
    }

    private static int inner(Field field) {
        if (field instanceof Field.Hollow hollow) {
            return inner(hollow.stored());
        }
        if (field instanceof Field.Struct struct) {
            return struct.fields().stream().mapToInt(Assembly::inner).min().orElseThrow();
        }
        return field instanceof Field.Repeated many ? many.repeated() : Integer.MAX_VALUE;
    }

    NestedText.Value<Integer> of(Field field) {
        Leaves leaves = leaves(field);
        NestedText.Value<Integer> present = present(field, leaves);
        return level -> {
            if (leaves.present()) {
                present.add(level);
            } else {
                leaves.skip(level);
                text.addNull();
            }
        };
    }

    private NestedText.Value<Integer> present(Field field, Leaves leaves) {
        if (field instanceof Field.Leaf leaf) {
            return elements.value(leaf.stored().column().type(), leaf.stored()::legacy, leaves.all()[0]::take, text);
        }
        if (field instanceof Field.Repeated many) {
            return repeated(many, leaves);
        }
        if (field instanceof Field.Variant variant) {
            return variant(variant);
        }
        if (field instanceof Field.Struct struct) {
            return object(fields(struct, this::labelled));
        }
        if (field instanceof Field.Hollow hollow) {
            NestedText.Value<Integer> stored = of(hollow.stored());
            NestedText.Value<Integer> shown = object(hollow.names().stream()
                    .map(name -> labelled(name, new Field.Absent(0)))
                    .toList());
            return level -> {
                text.pass(stored, level);
                shown.add(level);
            };
        }
        return level -> text.addNull();
    }

    private NestedText.Value<Integer> labelled(String name, Field field) {
        byte[] label = NestedText.label(name);
        NestedText.Value<Integer> value = of(field);
        return level -> {
            text.addLabel(label);
            value.add(level);
        };
    }

    private static List<NestedText.Value<Integer>> fields(
            Field.Struct struct, BiFunction<String, Field, NestedText.Value<Integer>> each) {
        return IntStream.range(0, struct.fields().size())
                .mapToObj(i -> each.apply(struct.names().get(i), struct.fields().get(i)))
                .collect(toCollection(ArrayList::new));
    }

    private NestedText.Value<Integer> object(List<NestedText.Value<Integer>> fields) {
        return level -> {
            text.open('{');
            for (int i = 0; i < fields.size(); i++) {
                fields.get(i).add(level);
            }
            text.close('}');
        };
    }

    private NestedText.Value<Integer> repeated(Field.Repeated many, Leaves leaves) {
        NestedText.Value<Integer> key = many.key() == null ? null : of(many.key());
        NestedText.Value<Integer> element = of(many.element());
        ColumnChunkReader first = leaves.all()[0];
        Integer further = many.repeated();
        return level -> {
            text.open(key == null ? '[' : '{');
            boolean more = first.definition() > many.defined();
            if (!more) {
                leaves.skip(level);
            }
            for (Integer at = level; more; at = further, more = first.repetition() == further) {
                if (key != null) {
                    text.addKey(key, at);
                }
                element.add(at);
            }
            text.close(key == null ? ']' : '}');
        };
    }

    private NestedText.Value<Integer> variant(Field.Variant variant) {
        Leaves metadata = leaves(variant.metadata());
        Leaves encoded = leaves(variant.encoded());
        Leaves typed = leaves(variant.typed());
        NestedText.Value<Integer> shredded =
                variant.typed() instanceof Field.Struct object ? shreddedObject(object, encoded) : of(variant.typed());
        boolean mayHaveBoth = variant.typed() instanceof Field.Struct;
        return level -> {
            if (metadata.present()) {
                variants.start(bytes(metadata, level));
            }
            if (typed.present()) {
                if (!mayHaveBoth) {
                    requireAbsent(encoded, level);
                }
                shredded.add(level);
            } else if (encoded.present()) {
                typed.skip(level);
                variants.add(new Cursor(bytes(encoded, level)));
            } else {
                typed.skip(level);
                encoded.skip(level);
                text.addNull();
            }
        };
    }

    private static void requireAbsent(Leaves encoded, int level) throws IOException {
        if (encoded.present()) {
            throw new IOException("it is damaged: a variant has two values");
        }
        encoded.skip(level);
    }

    /** The fields that have columns of their own come first, and then those that are encoded. */
    private NestedText.Value<Integer> shreddedObject(Field.Struct object, Leaves encoded) {
        List<NestedText.Value<Integer>> fields = fields(object, this::unlessMissing);
        fields.add(level -> {
            if (encoded.present()) {
                variants.addFields(new Cursor(bytes(encoded, level)));
            } else {
                encoded.skip(level);
            }
        });
        return object(fields);
    }

    /** An object lacks a field that has neither a typed nor an encoded value. */
    private NestedText.Value<Integer> unlessMissing(String name, Field field) {
        NestedText.Value<Integer> labelled = labelled(name, field);
        if (!(field instanceof Field.Variant part)) {
            return labelled;
        }
        Leaves encoded = leaves(part.encoded());
        Leaves typed = leaves(part.typed());
        return level -> {
            if (typed.present() || encoded.present()) {
                labelled.add(level);
            } else {
                typed.skip(level);
                encoded.skip(level);
            }
        };
    }

    private byte[] bytes(Leaves leaf, int level) throws IOException {
        Vector cell = text.scratch();
        leaf.all()[0].take(level, cell);
        return cell.bytes(0);
    }
}
