package xfer.files.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import xfer.api.XferException;
import xfer.files.storage.ObjectStorage;
import xfer.values.text.Json;

/**
 * A multipart upload, as an object records it. The store shows nothing of an upload, and bills for it, until it is completed or aborted.
 * So the record is written before the upload begins, again once it has an id, and again once it has all its parts.
 *
 * @param path of the object that it becomes
 * @param tags of its parts, in order; none until it has all
 */
public record Multipart(int version, String path, @Nullable String id, List<String> tags, long size) {
    /** Ends a record's name, which is otherwise that of the file that is being written. */
    static final String SUFFIX = ".xfer-upload";

    private static final int VERSION = 1;

    /** Begins the upload of a file, to the place where it is to appear. */
    static Multipart begin(Bucket bucket, String file, String path) throws IOException {
        new Multipart(VERSION, path, null, List.of(), 0).record(bucket, file);
        String id = bucket.call(
                        "PutObject",
                        path,
                        s3 -> s3.createMultipartUpload(
                                request -> request.bucket(bucket.name()).key(Bucket.key(path))))
                .uploadId();
        return new Multipart(VERSION, path, id, List.of(), 0).record(bucket, file);
    }

    /** Reads a file's record. Its path takes the file's scheme, since the run that wrote it may have spelled s3: as s3a:, or the reverse. */
    static Optional<Multipart> of(Bucket bucket, String file) throws IOException {
        try (InputStream in = RangeStream.whole(bucket, file + SUFFIX)) {
            return Json.readIfWhole(Multipart.class, new String(in.readAllBytes(), UTF_8))
                    .filter(found -> found.version == VERSION)
                    .map(found -> new Multipart(
                            VERSION,
                            ObjectStorage.root(file) + Bucket.key(found.path),
                            found.id,
                            found.tags,
                            found.size));
        } catch (NoSuchFileException none) {
            return Optional.empty();
        }
    }

    Multipart record(Bucket bucket, String file) throws IOException {
        byte[] json = Json.line(this).getBytes(UTF_8);
        bucket.put(file + SUFFIX, json, json.length);
        return this;
    }

    Multipart with(List<String> parts, long bytes) {
        return new Multipart(version, path, id, parts, bytes);
    }

    /** Returns the part's tag. Parts count from 1. */
    String send(Bucket bucket, int part, byte[] bytes, int length) throws IOException {
        return bucket.call(
                        "PutObject",
                        path,
                        s3 -> s3.uploadPart(
                                request -> request.bucket(bucket.name())
                                        .key(Bucket.key(path))
                                        .uploadId(id)
                                        .partNumber(part),
                                Bucket.body(bytes, length)))
                .eTag();
    }

    String copy(Bucket bucket, int part, String source, long from, long to) throws IOException {
        String name = bucket.name();
        return bucket.call(
                        "PutObject",
                        path,
                        s3 -> s3.uploadPartCopy(request -> request.sourceBucket(name)
                                .sourceKey(Bucket.key(source))
                                .copySourceRange("bytes=" + from + "-" + (to - 1))
                                .destinationBucket(name)
                                .destinationKey(Bucket.key(path))
                                .uploadId(id)
                                .partNumber(part)))
                .copyPartResult()
                .eTag();
    }

    /** Whether it has all its parts, and can still be completed. A bucket's rules may abort old uploads. */
    boolean ready(Bucket bucket) throws IOException {
        return !tags.isEmpty() && hasParts(bucket, requireNonNull(id));
    }

    private boolean hasParts(Bucket bucket, String upload) throws IOException {
        try {
            return !bucket.call(
                            "ListMultipartUploadParts",
                            path,
                            s3 -> s3.listParts(request -> request.bucket(bucket.name())
                                    .key(Bucket.key(path))
                                    .uploadId(upload)))
                    .parts()
                    .isEmpty();
        } catch (NoSuchFileException gone) {
            return false;
        }
    }

    void complete(Bucket bucket) throws IOException {
        List<CompletedPart> parts = IntStream.range(0, tags.size())
                .mapToObj(i -> CompletedPart.builder()
                        .partNumber(i + 1)
                        .eTag(tags.get(i))
                        .build())
                .toList();
        try {
            bucket.call(
                    "PutObject",
                    path,
                    s3 -> s3.completeMultipartUpload(request -> request.bucket(bucket.name())
                            .key(Bucket.key(path))
                            .uploadId(id)
                            .multipartUpload(all -> all.parts(parts))));
        } catch (IOException | XferException e) {
            // A second try finds the upload gone if the first was not answered, but had completed it.
            if (bucket.head(path).filter(made -> made.size() == size).isEmpty()) {
                throw e;
            }
        }
    }

    void abort(Bucket bucket) throws IOException {
        if (id != null) {
            abort(bucket, id);
        }
    }

    private void abort(Bucket bucket, String upload) throws IOException {
        try {
            bucket.call(
                    "AbortMultipartUpload",
                    path,
                    s3 -> s3.abortMultipartUpload(request ->
                            request.bucket(bucket.name()).key(Bucket.key(path)).uploadId(upload)));
        } catch (NoSuchFileException ended) {
            // it was completed or aborted before
        }
    }

    /** Aborts the uploads to this path whose ids were lost on the way back. They have no parts, and so cost nothing if they must stay. */
    void sweep(Bucket bucket) throws IOException {
        try {
            for (MultipartUpload other : bucket.call(
                            "ListBucketMultipartUploads",
                            path,
                            s3 -> s3.listMultipartUploads(
                                    request -> request.bucket(bucket.name()).prefix(Bucket.key(path))))
                    .uploads()) {
                if (other.key().equals(Bucket.key(path)) && !hasParts(bucket, other.uploadId())) {
                    abort(bucket, other.uploadId());
                }
            }
        } catch (XferException refused) {
            // few users have the right to list uploads
        }
    }
}
