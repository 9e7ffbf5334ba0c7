package xfer.formats.avro;

import org.apache.avro.Schema;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.Encoder;

/** The container asks for a coder of objects, though records pass it as bytes. The generic one would slow every start. */
enum NoDatums implements DatumReader<Object>, DatumWriter<Object> {
    INSTANCE;

    @Override
    public void setSchema(Schema schema) {}

    @Override
    public Object read(Object reuse, Decoder in) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void write(Object datum, Encoder out) {
        throw new UnsupportedOperationException();
    }
}
