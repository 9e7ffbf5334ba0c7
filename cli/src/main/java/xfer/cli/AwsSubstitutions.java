package xfer.cli;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import software.amazon.awssdk.checksums.SdkChecksum;
import software.amazon.awssdk.checksums.spi.ChecksumAlgorithm;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4aHttpSigner;

/** Cuts the SDK's ways into AWS's C runtime, which xfer does not carry. The native image refuses code that names a missing class. */
@SuppressWarnings("DoNotCallSuggester") // the SDK is their caller
final class AwsSubstitutions {
    private AwsSubstitutions() {}

    static UnsupportedOperationException missing() {
        return new UnsupportedOperationException("this needs AWS's C runtime");
    }

    @TargetClass(className = "software.amazon.awssdk.checksums.internal.ChecksumProvider")
    static final class Checksums {
        private Checksums() {}

        @Substitute
        static SdkChecksum createCrtCrc32C() {
            throw missing();
        }

        @Substitute
        static SdkChecksum crc64NvmeCrtImplementation() {
            throw missing();
        }

        @Substitute
        static SdkChecksum crtXxHash(ChecksumAlgorithm algorithm) {
            throw missing();
        }
    }

    /** It signs for access points that span regions. */
    @TargetClass(className = "software.amazon.awssdk.http.auth.aws.internal.scheme.DefaultAwsV4aAuthScheme")
    static final class MultiRegionScheme {
        @Substitute
        public AwsV4aHttpSigner signer() {
            throw missing();
        }
    }
}
