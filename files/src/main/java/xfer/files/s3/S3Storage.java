package xfer.files.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.file.Storage;
import xfer.files.storage.LocalStorage;
import xfer.files.storage.ObjectStorage;
import xfer.values.process.Threads;
import xfer.values.text.Json;
import xfer.values.text.Lists;

/** The buckets of S3, and of stores that speak its protocol. A staged part file that is still an upload shows as any other file does. */
public final class S3Storage extends ObjectStorage {
    private static final Pattern PATH = Pattern.compile("(?s)(s3[an]?)://([^/]*)(.*)");

    /** The time of a file that is still an upload. No object has it. */
    private static final long UPLOADING = Long.MIN_VALUE;

    private static final long COPIED_AT_ONCE = 128 << 20;

    private final Function<String, Optional<String>> properties;
    private final Map<S3Settings, Bucket> buckets = new ConcurrentHashMap<>();
    private @Nullable Grants grants;
    private final Transfers transfers = new Transfers();

    /** The uploads that this process has completed, by their staged files. */
    private final Map<String, Multipart> completed = new ConcurrentHashMap<>();

    /** The function gives the values of Hadoop's properties. */
    public S3Storage(Function<String, Optional<String>> properties) {
        this.properties = properties;
    }

    public static boolean holds(String path) {
        return path.startsWith("s3")
                && LocalStorage.scheme(path)
                        .filter(scheme -> scheme.matches("s3[an]?"))
                        .isPresent();
    }

    private Bucket bucket(String path) {
        return buckets.computeIfAbsent(
                new S3Settings(
                        root(path).replaceAll(".*://|/", ""),
                        properties,
                        grants().of(path).map(Grants.Grant::settings)),
                Bucket::new);
    }

    /** The properties are complete only once the storage is used. */
    private synchronized Grants grants() {
        grants = grants != null ? grants : new Grants(properties.apply(Grants.PROPERTY));
        return grants;
    }

    @Override
    public void grant(String folder, Supplier<Map<String, String>> settings) {
        grants().add(folder, settings);
    }

    @Override
    protected String realm(String path) {
        return grants().of(path).map(Grants.Grant::folder).orElse(root(path));
    }

    /** Properties with which another machine reaches the paths as this one does. They hold secrets. */
    public Map<String, String> access(List<String> paths) {
        Map<String, String> access = new HashMap<>();
        paths.stream()
                .filter(path -> grants().of(path).isEmpty())
                .map(this::bucket)
                .distinct()
                .forEach(bucket -> bucket.access()
                        .forEach((name, value) -> access.put(bucket.settings().own(name), value)));
        Map<String, Map<String, String>> granted = new HashMap<>();
        for (Grants.Grant grant : grants().all()) {
            Map<String, String> settings = new HashMap<>(bucket(grant.folder()).access());
            settings.putAll(grant.settings().get());
            granted.put(grant.folder(), settings);
        }
        access.put(Grants.PROPERTY, Json.line(granted));
        return access;
    }

    /** Fails if a path has keys in the place of its host, as Hadoop once allowed. The message does not repeat them. */
    public static void requireNoKeys(String path) {
        if (path.matches("(?s)(.*=)?s3[an]?://[^/]*(@|:[^@]*@).*")) {
            throw XferException.usage(
                    "A path on S3 may not hold keys. Give them in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.");
        }
    }

    @Override
    public String resolve(String path) {
        requireNoKeys(path);
        Matcher parts = PATH.matcher(path);
        if (!parts.matches() || !parts.group(2).matches("[\\w.-]+")) {
            throw XferException.usage(
                    path + " names no bucket. Write s3://bucket/folder, and give any endpoint in AWS_ENDPOINT_URL.");
        }
        List<String> names = Stream.of(parts.group(3).split("/"))
                .filter(name -> !name.isEmpty() && !name.equals("."))
                .toList();
        if (names.contains("..")) {
            throw XferException.usage(
                    path + " has \"..\" in it, which means nothing in a bucket. Write the folder's own path.");
        }
        return parts.group(1) + "://" + parts.group(2) + "/" + String.join("/", names);
    }

    @Override
    public Optional<Entry> object(String path) throws IOException {
        transfers.settle(path);
        return bucket(path).head(path);
    }

    @Override
    public Optional<Entry> find(String path) throws IOException {
        Optional<Entry> object = object(path);
        Bucket bucket = bucket(path);
        if (object.isPresent()) {
            return object;
        }
        if (destination(path).isPresent()) {
            Optional<Multipart> upload = Multipart.of(bucket, path);
            if (upload.isPresent()) {
                return upload.get().ready(bucket)
                        ? Optional.of(new Entry(path, false, upload.get().size(), UPLOADING))
                        : Optional.empty();
            }
        }
        return bucket.list(path, Bucket.Depth.ANY_ONE).isEmpty() && !path.equals(root(path))
                ? Optional.empty()
                : Optional.of(new Entry(path, true, 0, 0));
    }

    @Override
    public List<Entry> list(String folder) throws IOException {
        return listing(folder, Bucket.Depth.CHILDREN)
                .distinct()
                .sorted(Comparator.comparing(Entry::name))
                .toList();
    }

    @Override
    public List<Entry> objects(String folder) throws IOException {
        return listing(folder, Bucket.Depth.ALL)
                .filter(entry -> !entry.folder())
                .toList();
    }

    private Stream<Entry> listing(String folder, Bucket.Depth depth) throws IOException {
        transfers.settle(Storage.child(folder, ""));
        return bucket(folder).list(folder, depth).stream()
                .filter(entry ->
                        entry.path().length() > Storage.child(folder, "").length())
                .map(entry -> entry.path().endsWith(Multipart.SUFFIX) && isWork(entry.path())
                        ? new Entry(
                                entry.path().substring(0, entry.path().length() - Multipart.SUFFIX.length()),
                                false,
                                0,
                                UPLOADING)
                        : entry);
    }

    private static boolean uploading(Entry file) {
        return file.modified() == UPLOADING;
    }

    @Override
    public OutputStream create(String path) throws IOException {
        if (transfers.wrote(path)) { // a split is read again, and its first upload must not outlive its record
            delete(path);
        }
        return new Upload(bucket(path), transfers, path);
    }

    @Override
    public void writeText(String path, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        bucket(path).put(path, bytes, bytes.length);
    }

    @Override
    public boolean claim(String path, String text) throws IOException {
        try {
            return bucket(path).putIfAbsent(path, text.getBytes(UTF_8))
                    || readText(path).equals(text);
        } catch (NoSuchFileException anothersHasGone) {
            return false;
        }
    }

    @Override
    public void sync(String folder) throws IOException {
        transfers.sync(folder);
    }

    @Override
    public InputStream open(String path) throws IOException {
        transfers.settle(path);
        return RangeStream.whole(bucket(path), path);
    }

    @Override
    protected Input openObject(String path) {
        transfers.settle(path);
        Bucket bucket = bucket(path);
        return new Input() {
            @Override
            public InputStream from(long position) {
                return RangeStream.from(bucket, path, position);
            }

            @Override
            public InputStream from(long position, long length, int streams) {
                return RangeStream.oneOf(streams, bucket, path, position, length);
            }
        };
    }

    @Override
    public void publish(Entry staged, String path) throws IOException {
        Bucket bucket = bucket(path);
        if (!uploading(staged)) {
            copy(bucket, staged, path);
            return;
        }
        Multipart upload = Multipart.of(bucket, staged.path())
                .filter(found -> found.path().equals(path) && !found.tags().isEmpty())
                .orElseThrow(() -> new NoSuchFileException(staged.path()));
        upload.complete(bucket);
        completed.put(staged.path(), upload);
    }

    /** One call copies at most 5 GB. */
    private void copy(Bucket bucket, Entry from, String to) throws IOException {
        long step = Math.max(
                from.size() / 10_000 + 1,
                bucket.settings().number("multipart.threshold", COPIED_AT_ONCE, 5 << 20, 1 << 30));
        if (from.size() <= step) {
            bucket.copy(from.path(), to);
            return;
        }
        String record = from.path() + "-copy";
        Multipart upload = Multipart.begin(bucket, record, to);
        List<String> tags = Threads.map(
                "xfer-copy",
                Threads.WAITING,
                Lists.indexes((int) ((from.size() - 1) / step + 1)),
                part -> upload.copy(
                        bucket, part + 1, from.path(), part * step, Math.min(from.size(), (part + 1) * step)));
        upload.with(tags, from.size()).complete(bucket);
        bucket.delete(List.of(record + Multipart.SUFFIX));
    }

    /** For staged files only. An upload goes on to the same place, and only its record moves. */
    @Override
    public void rename(String from, String to) throws IOException {
        Entry file = find(from).filter(found -> !found.folder()).orElseThrow(() -> new NoSuchFileException(from));
        String suffix = uploading(file) ? Multipart.SUFFIX : "";
        Bucket bucket = bucket(from);
        copy(bucket, uploading(file) ? named(from + suffix) : file, to + suffix);
        bucket.delete(List.of(from + suffix));
    }

    @Override
    public void deleteAll(List<Entry> objects) throws IOException {
        if (objects.isEmpty()) {
            return;
        }
        Bucket bucket = bucket(objects.get(0).path());
        List<Entry> uploads = objects.stream().filter(S3Storage::uploading).toList();
        Threads.each("xfer-abort", Threads.WAITING, uploads, file -> {
            Multipart done = completed.remove(file.path());
            Optional<Multipart> upload = done != null ? Optional.of(done) : Multipart.of(bucket, file.path());
            if (upload.isPresent()) {
                if (done == null) {
                    upload.get().abort(bucket);
                }
                upload.get().sweep(bucket);
            }
        });
        // A run may have died between completing a draft's upload and removing its record.
        bucket.delete(objects.stream()
                .flatMap(file -> uploading(file)
                        ? Stream.of(file.path(), file.path() + Multipart.SUFFIX)
                        : Stream.of(file.path()))
                .toList());
    }
}
