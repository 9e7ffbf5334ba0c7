package xfer.files.s3;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;
import xfer.api.XferException;
import xfer.api.file.Storage;
import xfer.files.storage.ObjectStorage;
import xfer.values.text.Failures;

/** The calls to one bucket, by paths. A refusal is an {@link XferException}. A failure that may pass, and has not, is an IOException. */
final class Bucket {
    private static final int KEYS_IN_A_CALL = 1000;

    /** After a store could not be reached at all, further calls fail at once for this long, and do not each wait for it. */
    private static final long DOWN_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final S3Settings settings;
    private final String name;
    private final Clients.Client client;
    private final S3Client calls;
    private final AtomicBoolean conditionsChecked = new AtomicBoolean();
    private volatile @Nullable Outage outage;

    private record Outage(IOException failure, long since) {}

    Bucket(S3Settings settings) {
        this.settings = settings;
        this.name = settings.bucket();
        try {
            this.client = Clients.of(settings);
        } catch (SdkException | IllegalArgumentException | IllegalStateException e) {
            throw XferException.usage("The settings for S3 are wrong: " + Failures.reason(e));
        }
        this.calls = client.calls();
        try {
            client.credentials().resolveCredentials();
        } catch (SdkException e) {
            throw XferException.failed(
                    "No credentials were found for the bucket " + name
                            + ". Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE; --verbose shows where xfer looked.",
                    e);
        }
    }

    S3Settings settings() {
        return settings;
    }

    String name() {
        return name;
    }

    /** Settings with which another machine reaches this bucket in the same way. */
    Map<String, String> access() {
        Map<String, String> access =
                new HashMap<>(Credentials.asSettings(client.credentials().resolveCredentials()));
        client.endpoint().ifPresent(endpoint -> access.put("endpoint", endpoint.toString()));
        client.region().ifPresent(region -> access.put("endpoint.region", region.id()));
        return access;
    }

    static String key(String path) {
        return path.substring(ObjectStorage.root(path).length());
    }

    /** Makes a call. The right is the one that it needs, as AWS's policies name it. */
    <T> T call(String right, String path, Function<S3Client, T> call) throws IOException {
        Outage last = outage;
        if (last != null && System.nanoTime() - last.since() < DOWN_NANOS) {
            throw new IOException(last.failure().getMessage(), last.failure());
        }
        String store = client.endpoint().map(URI::toString).orElse("S3");
        try {
            return call.apply(calls);
        } catch (AwsServiceException e) {
            throw new Refusals(
                            store,
                            name,
                            client.region().orElse(Region.US_EAST_1).id())
                    .explain(e, right, path);
        } catch (SdkException e) {
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            IOException failure = new IOException(
                    "no answer came from " + store + " for " + path + ": " + Failures.reason(cause)
                            + " Check the endpoint and the network.",
                    e);
            if (cause instanceof ConnectException
                    || cause instanceof UnknownHostException
                    || cause instanceof GeneralSecurityException) {
                outage = new Outage(failure, System.nanoTime());
            }
            throw failure;
        }
    }

    /** The answer to HEAD has no text, and says "denied" for a missing object too. So the listing that follows has to tell what is wrong. */
    Optional<Storage.Entry> head(String path) throws IOException {
        return key(path).isEmpty()
                ? Optional.empty()
                : call("GetObject", path, s3 -> {
                    try {
                        HeadObjectResponse found =
                                s3.headObject(request -> request.bucket(name).key(key(path)));
                        return Optional.of(entry(path, found.contentLength(), found.eTag()));
                    } catch (S3Exception e) {
                        if ((e.statusCode() >= 500 && e.statusCode() != 501) || e.isThrottlingException()) {
                            throw e;
                        }
                        return Optional.empty();
                    }
                });
    }

    /** A listing and a HEAD give the time with different precision, so the entity tag stands for it. */
    private static Storage.Entry entry(String path, long size, @Nullable String tag) {
        return new Storage.Entry(
                path, false, size, requireNonNullElse(tag, "").replace("\"", "").hashCode());
    }

    /** How much of a folder is listed. */
    enum Depth {
        ANY_ONE,
        CHILDREN,
        ALL
    }

    /** The empty objects with which other programs mark folders count as folders. */
    List<Storage.Entry> list(String folder, Depth depth) throws IOException {
        String root = ObjectStorage.root(folder);
        List<Storage.Entry> entries = new ArrayList<>();
        String next = null;
        do {
            ListObjectsV2Request request = ListObjectsV2Request.builder()
                    .bucket(name)
                    .prefix(key(Storage.child(folder, "")))
                    .delimiter(depth == Depth.CHILDREN ? "/" : null)
                    .maxKeys(depth == Depth.ANY_ONE ? 1 : null)
                    .encodingType(EncodingType.URL)
                    .continuationToken(next)
                    .build();
            ListObjectsV2Response page = call("ListBucket", folder, s3 -> s3.listObjectsV2(request));
            page.commonPrefixes()
                    .forEach(prefix -> entries.add(
                            new Storage.Entry(root + prefix.prefix().replaceFirst("/\\z", ""), true, 0, 0)));
            for (S3Object object : page.contents()) {
                String path = root + object.key().replaceFirst("(/|_\\$folder\\$)\\z", "");
                entries.add(
                        path.equals(root + object.key())
                                ? entry(path, object.size(), object.eTag())
                                : new Storage.Entry(path, true, 0, 0));
            }
            next = Boolean.TRUE.equals(page.isTruncated()) ? requireNonNull(page.nextContinuationToken()) : null;
        } while (next != null && (depth != Depth.ANY_ONE || entries.isEmpty()));
        return entries;
    }

    /** Some bytes of an object, and the size of all of it. */
    record Piece(byte[] bytes, long whole) {}

    /** Reads so many bytes from a position on, or those up to the end. */
    Piece read(String path, long position, int length) throws IOException {
        return call("GetObject", path, s3 -> {
            try {
                return s3.getObject(
                        request -> request.bucket(name)
                                .key(key(path))
                                .range("bytes=" + position + "-" + (position + length - 1)),
                        (answer, body) -> piece(answer, body, position, length));
            } catch (S3Exception e) {
                if (e.statusCode() != 416) { // which says that the position is at the end, or past it
                    throw e;
                }
                return new Piece(new byte[0], position);
            }
        });
    }

    private static Piece piece(GetObjectResponse answer, InputStream body, long position, int most) {
        String range = answer.contentRange();
        long whole = range == null ? answer.contentLength() : Long.parseLong(range.substring(range.indexOf('/') + 1));
        byte[] bytes = new byte[(int) Math.max(0, Math.min(most, whole - position))];
        try {
            body.skipNBytes(range == null ? Math.min(position, whole) : 0);
            if (body.readNBytes(bytes, 0, bytes.length) < bytes.length) {
                throw new EOFException("the answer was cut short");
            }
            return new Piece(bytes, whole);
        } catch (IOException e) {
            throw RetryableException.create("the connection was lost", e);
        }
    }

    static RequestBody body(byte[] bytes, int length) {
        return RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(bytes, 0, length), length, "application/octet-stream");
    }

    void put(String path, byte[] bytes, int length) throws IOException {
        call(
                "PutObject",
                path,
                s3 -> s3.putObject(request -> request.bucket(name).key(key(path)), body(bytes, length)));
    }

    /** Returns false if the object exists, which it also does if an earlier try of this very call made it. */
    boolean putIfAbsent(String path, byte[] bytes) throws IOException {
        if (!settings.is("create.conditional.enabled", true)) {
            boolean absent = head(path).isEmpty();
            if (absent) {
                put(path, bytes, bytes.length);
            }
            return absent;
        }
        boolean made = conditionally(path, bytes);
        if (made && !conditionsChecked.getAndSet(true) && conditionally(path, bytes)) {
            delete(List.of(path));
            throw Refusals.noConditions(name);
        }
        return made;
    }

    private boolean conditionally(String path, byte[] bytes) throws IOException {
        return call("PutObject", path, s3 -> {
            try {
                s3.putObject(
                        request -> request.bucket(name).key(key(path)).ifNoneMatch("*"), body(bytes, bytes.length));
                return true;
            } catch (S3Exception e) {
                if (e.statusCode() == 501) {
                    throw Refusals.noConditions(name);
                }
                if (e.statusCode() != 412) {
                    throw e;
                }
                return false;
            }
        });
    }

    void copy(String from, String to) throws IOException {
        call(
                "PutObject",
                to,
                s3 -> s3.copyObject(request -> request.sourceBucket(name)
                        .sourceKey(key(from))
                        .destinationBucket(name)
                        .destinationKey(key(to))));
    }

    void delete(List<String> paths) throws IOException {
        if (paths.size() == 1 || !settings.is("multiobjectdelete.enable", true)) {
            for (String path : paths) {
                call(
                        "DeleteObject",
                        path,
                        s3 -> s3.deleteObject(request -> request.bucket(name).key(key(path))));
            }
            return;
        }
        for (int from = 0; from < paths.size(); from += KEYS_IN_A_CALL) {
            List<ObjectIdentifier> keys = paths.subList(from, Math.min(paths.size(), from + KEYS_IN_A_CALL)).stream()
                    .map(path -> ObjectIdentifier.builder().key(key(path)).build())
                    .toList();
            DeleteObjectsResponse answer = call(
                    "DeleteObject",
                    paths.get(from),
                    s3 -> s3.deleteObjects(request ->
                            request.bucket(name).delete(all -> all.objects(keys).quiet(true))));
            for (S3Error failed : answer.errors()) { // alone, each is tried again or explained
                delete(List.of(ObjectStorage.root(paths.get(0)) + failed.key()));
            }
        }
    }
}
