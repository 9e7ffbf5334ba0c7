package xfer.cli;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.InputStream;
import org.apache.hc.core5.io.IOFunction;

/** Leaves Iceberg's HTTP client with the JDK's own codecs. The others would take room, and Brotli's names a library that xfer does not carry. */
@SuppressWarnings("DoNotCallSuggester") // the client is their caller
final class HttpClientSubstitutions {
    private HttpClientSubstitutions() {}

    @TargetClass(className = "org.apache.hc.client5.http.entity.compress.CommonsCompressRuntime")
    static final class FurtherCodecs {
        private FurtherCodecs() {}

        @Substitute
        static boolean available() {
            return false;
        }
    }

    @TargetClass(className = "org.apache.hc.client5.http.entity.compress.BrotliCodecFactory")
    static final class Brotli {
        private Brotli() {}

        @Substitute
        static IOFunction<InputStream, InputStream> decoder() {
            throw new UnsupportedOperationException("this needs brotli4j");
        }
    }
}
