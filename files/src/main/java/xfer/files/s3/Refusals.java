package xfer.files.s3;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import xfer.api.XferException;
import xfer.values.text.Failures;

/** Turns a store's refusals into a sentence. None quotes a key. */
record Refusals(String store, String bucket, String region) {
    /** Returns the failures that callers may expect or outlast, and throws the others. */
    IOException explain(AwsServiceException refusal, String right, String path) {
        AwsErrorDetails details = refusal.awsErrorDetails();
        String code =
                details == null || details.errorCode() == null ? "status " + refusal.statusCode() : details.errorCode();
        if (code.matches("NoSuch(Key|Upload)")) {
            return new NoSuchFileException(path);
        }
        if ((refusal.statusCode() >= 500 && refusal.statusCode() != 501)
                || refusal.statusCode() == 409
                || refusal.isThrottlingException()
                || code.equals("RequestTimeout")) {
            return new IOException(
                    store + " kept answering " + code + " for " + path + ". Run the command again later.", refusal);
        }
        if (code.matches("InvalidAccessKeyId|SignatureDoesNotMatch|(Expired|Invalid)Token|TokenRefreshRequired")) {
            throw XferException.failed(
                    store + " refused the credentials (" + code
                            + "). Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, the profile, or fs.s3a.access.key and fs.s3a.secret.key.");
        }
        String said = details == null ? "" : requireNonNullElse(details.errorMessage(), "");
        String sentence;
        if (code.equals("NoSuchBucket")) {
            sentence = "The bucket " + bucket + " does not exist on " + store + ". Create it, or check its name.";
        } else if (refusal.statusCode() == 301
                || code.matches("InvalidRegion|IllegalLocationConstraintException")
                || (code.startsWith("Authorization") && said.contains("region"))) {
            Optional<String> own = Optional.ofNullable(details)
                    .flatMap(known -> known.sdkHttpResponse().firstMatchingHeader("x-amz-bucket-region"))
                    .or(() -> Pattern.compile("expecting '([\\w-]+)'")
                            .matcher(said)
                            .results()
                            .map(found -> found.group(1))
                            .findFirst());
            sentence = "The bucket " + bucket + " is not in the region " + region
                    + ". Set AWS_REGION or fs.s3a.endpoint.region to " + own.orElse("its own") + ".";
        } else if (code.matches("AccessDenied|status 403")) {
            sentence = "Access to " + path + " was denied. These credentials need the right s3:" + right + " there.";
        } else {
            sentence = store + " refused " + path + " (" + code + "): "
                    + Failures.reason(new IOException(said.isEmpty() ? "check the endpoint" : said));
        }
        throw XferException.failed(sentence, refusal);
    }

    static XferException noConditions(String bucket) {
        return XferException.failed("The store of the bucket " + bucket
                + " does not honour If-None-Match, so two runs could overwrite each other's commits."
                + " If runs on one folder never overlap, pass -D fs.s3a.create.conditional.enabled=false.");
    }
}
