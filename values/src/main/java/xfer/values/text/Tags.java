package xfer.values.text;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.jr.ob.JacksonJrExtension;
import com.fasterxml.jackson.jr.ob.api.ExtensionContext;
import com.fasterxml.jackson.jr.ob.api.ReaderWriterModifier;
import com.fasterxml.jackson.jr.ob.api.ReaderWriterProvider;
import com.fasterxml.jackson.jr.ob.api.ValueReader;
import com.fasterxml.jackson.jr.ob.api.ValueWriter;
import com.fasterxml.jackson.jr.ob.impl.JSONReader;
import com.fasterxml.jackson.jr.ob.impl.JSONWriter;
import com.fasterxml.jackson.jr.type.ResolvedType;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import xfer.api.Tagged;

/** What the library lacks: sets, and {@link Tagged} records, which are written as an object whose one key is the name of their class. */
final class Tags extends JacksonJrExtension {
    @Override
    protected void register(ExtensionContext context) {
        context.appendProvider(new ReaderWriterProvider() {
            @Override
            public @Nullable ValueReader findValueReader(JSONReader reader, Class<?> type) {
                return type.isInterface() && Tagged.class.isAssignableFrom(type) ? new TagReader(type) : null;
            }

            /** The library's own reader gives a list for a set. */
            @Override
            public @Nullable ValueReader findCollectionReader(
                    JSONReader reader, Class<?> type, ResolvedType element, ValueReader elements) {
                return type == Set.class ? new SetReader(elements) : null;
            }
        });
        context.appendModifier(new ReaderWriterModifier() {
            @Override
            public ValueReader modifyValueReader(JSONReader reader, Class<?> type, ValueReader fields) {
                return type.isRecord() && Tagged.class.isAssignableFrom(type) ? new RecordReader(fields) : fields;
            }

            @Override
            public ValueWriter modifyValueWriter(JSONWriter writer, Class<?> type, ValueWriter fields) {
                return Tagged.class.isAssignableFrom(type) ? new TagWriter(type, fields) : fields;
            }
        });
    }

    private record TagWriter(Class<?> valueType, ValueWriter fields) implements ValueWriter {
        @Override
        public void writeValue(JSONWriter writer, JsonGenerator out, Object value) throws IOException {
            out.writeStartObject();
            out.writeFieldName(valueType.getName());
            fields.writeValue(writer, out, value);
            out.writeEndObject();
        }
    }

    /** Reads the tag where an interface is declared, and leaves the rest to the reader of the record that it names. */
    private static final class TagReader extends ValueReader {
        TagReader(Class<?> type) {
            super(type);
        }

        @Override
        public Object read(JSONReader reader, JsonParser in) throws IOException {
            try {
                return reader.readBean(
                        Class.forName(in.nextFieldName(), false, valueType().getClassLoader())
                                .asSubclass(valueType()));
            } catch (ClassNotFoundException e) {
                throw new IOException(e);
            }
        }
    }

    /** A record has its tag also where its own class is declared. */
    private static final class RecordReader extends ValueReader {
        private final ValueReader fields;

        RecordReader(ValueReader fields) {
            super(fields.valueType());
            this.fields = fields;
        }

        @Override
        public Object read(JSONReader reader, JsonParser in) throws IOException {
            if (in.isExpectedStartObjectToken()) {
                in.nextToken();
            }
            Object value = fields.readNext(reader, in);
            in.nextToken();
            return value;
        }
    }

    private static final class SetReader extends ValueReader {
        private final ValueReader elements;

        SetReader(ValueReader elements) {
            super(Set.class);
            this.elements = elements;
        }

        @Override
        public Object read(JSONReader reader, JsonParser in) throws IOException {
            Set<Object> set = new HashSet<>();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                set.add(elements.read(reader, in));
            }
            return set;
        }
    }
}
