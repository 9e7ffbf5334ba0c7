package xfer.formats.avro;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import org.apache.avro.file.Codec;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.file.SnappyCodec;
import org.apache.avro.io.DatumWriter;
import org.jspecify.annotations.Nullable;

/** Changes to Avro's library in the native image. Its list of codecs would bring in xz's compressor, and unpack Snappy's library in every run. */
@TargetClass(CodecFactory.class)
final class NativeAvro {
    @Substitute
    static @Nullable CodecFactory xzCodec(int level) {
        return null;
    }

    @Substitute
    static CodecFactory snappyCodec() {
        return new LazySnappy();
    }

    static final class LazySnappy extends CodecFactory {
        @Override
        protected Codec createInstance() {
            return (Codec) (Object) new Snappy();
        }
    }

    @TargetClass(SnappyCodec.class)
    static final class Snappy {
        @Alias
        Snappy() {}
    }

    /** {@link AvroWriter} ends each block itself, and this check takes a lock for every record. Iceberg's manifests still need it. */
    @TargetClass(DataFileWriter.class)
    static final class Writer {
        @Alias
        @Nullable
        DatumWriter<?> dout;

        @Alias
        int syncInterval;

        @Alias
        native int bufferInUse();

        @Alias
        native void writeBlock() throws IOException;

        @Substitute
        void writeIfBlockFull() throws IOException {
            if (!(dout instanceof NoDatums) && bufferInUse() >= syncInterval) {
                writeBlock();
            }
        }
    }
}
