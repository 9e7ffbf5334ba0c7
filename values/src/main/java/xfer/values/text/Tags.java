package xfer.values.text;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.jr.ob.JacksonJrExtension;
import com.fasterxml.jackson.jr.ob.api.ExtensionContext;
import com.fasterxml.jackson.jr.ob.api.ReaderWriterModifier;
import com.fasterxml.jackson.jr.ob.api.ReaderWriterProvider;
import com.fasterxml.jackson.jr.ob.api.ValueReader;
import com.fasterxml.jackson.jr.ob.api.ValueWriter;
import com.fasterxml.jackson.jr.ob.impl.JSONReader;
import com.fasterxml.jackson.jr.ob.impl.JSONWriter;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import xfer.api.Tagged;

/** Writes a {@link Tagged} record as an object whose one key is the name of its class, and reads it back by that name. */
final class Tags extends JacksonJrExtension {
    @Override
    protected void register(ExtensionContext context) {
        context.appendProvider(new ReaderWriterProvider() {
            @Override
            public @Nullable ValueReader findValueReader(JSONReader reader, Class<?> type) {
                return type.isInterface() && Tagged.class.isAssignableFrom(type) ? new TagReader(type) : null;
            }
        });
        context.appendModifier(new ReaderWriterModifier() {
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

    private static final class TagReader extends ValueReader {
        TagReader(Class<?> type) {
            super(type);
        }

        @Override
        public Object read(JSONReader reader, JsonParser in) throws IOException {
            try {
                Class<?> type = Class.forName(
                                in.nextFieldName(), false, valueType().getClassLoader())
                        .asSubclass(valueType());
                in.nextToken();
                Object value = reader.readBean(type);
                in.nextToken();
                return value;
            } catch (ClassNotFoundException e) {
                throw new IOException(e);
            }
        }
    }
}
