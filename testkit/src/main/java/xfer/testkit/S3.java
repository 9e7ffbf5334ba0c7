package xfer.testkit;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

/** A real store that speaks S3, on loopback: S3Proxy, or MinIO if the property xfer.minio names its program. It ends with this JVM. */
public final class S3 {
    public static final String ACCESS_KEY = "AKIAXFERTEST";
    public static final String SECRET_KEY = "xfer-test-s3-secret";

    private static final AtomicInteger COUNT = new AtomicInteger();
    private static @Nullable S3 shared;

    private final int port;
    private final S3Client client;

    private S3() throws IOException {
        Path home = Files.createTempDirectory("xfer-s3");
        Daemons daemons = new Daemons("s3", home);
        Map.of("access_key", ACCESS_KEY, "secret_key", SECRET_KEY).forEach(daemons::define);
        Files.createDirectory(home.resolve("data"));
        Path settings = Files.writeString(home.resolve("s3proxy.properties"), daemons.template("s3proxy.properties"));
        this.port = Integer.parseInt(daemons.value("port"));
        Process server = daemons.launch(
                "s3",
                isMinio()
                        ? List.of(
                                "env",
                                "MINIO_ROOT_USER=" + ACCESS_KEY,
                                "MINIO_ROOT_PASSWORD=" + SECRET_KEY,
                                "MINIO_UPDATE=off",
                                "MINIO_CALLHOME_ENABLE=off",
                                "MINIO_BROWSER=off",
                                System.getProperty("xfer.minio"),
                                "server",
                                "--address",
                                "127.0.0.1:" + port,
                                home + "/data")
                        : List.of(
                                Daemons.JAVA,
                                "-XX:+UseSerialGC",
                                "-Xmx512m",
                                "-Djava.net.preferIPv4Stack=true",
                                "-DLOG_LEVEL=warn",
                                "-cp",
                                daemons.value("jars") + "/*",
                                "org.gaul.s3proxy.Main",
                                "--properties",
                                settings.toString()));
        this.client = S3Client.builder()
                .httpClient(UrlConnectionHttpClient.create())
                .endpointOverride(URI.create(endpoint(port)))
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .credentialsProvider(
                        StaticCredentialsProvider.create(AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY)))
                .build();
        Programs.awaitReady(server, daemons.logs().resolve("s3.log"), client::listBuckets);
    }

    public static synchronized S3 shared() throws IOException {
        shared = shared != null ? shared : new S3();
        return shared;
    }

    public static boolean isMinio() {
        return System.getProperty("xfer.minio") != null;
    }

    /** The folder of Hadoop's connector for S3, and of the parts of AWS's SDK that it needs. */
    public static Path connector() throws IOException {
        return Daemons.jars("s3a");
    }

    public int port() {
        return port;
    }

    public static String endpoint(int port) {
        return "http://127.0.0.1:" + port;
    }

    /** The variables that lead a client to a port on loopback, and keep it from looking anywhere else. */
    public static Map<String, String> environment(int port) {
        return Map.of(
                "AWS_ENDPOINT_URL",
                endpoint(port),
                "AWS_ACCESS_KEY_ID",
                ACCESS_KEY,
                "AWS_SECRET_ACCESS_KEY",
                SECRET_KEY);
    }

    /** The same as Hadoop's generic options. */
    public static List<String> options(int port) {
        return List.of(
                "-Dfs.s3a.endpoint=" + endpoint(port),
                "-Dfs.s3a.access.key=" + ACCESS_KEY,
                "-Dfs.s3a.secret.key=" + SECRET_KEY);
    }

    public Bucket bucket() {
        Bucket bucket = new Bucket("bucket-" + COUNT.incrementAndGet(), client);
        client.createBucket(request -> request.bucket(bucket.name()));
        return bucket;
    }

    /** A bucket, as seen with none of xfer's code. */
    public record Bucket(String name, S3Client client) {
        public String path(String key) {
            return "s3://" + name + "/" + key;
        }

        /** The keys that start so, without that start. */
        public List<String> keys(String prefix) {
            return client
                    .listObjectsV2Paginator(
                            request -> request.bucket(name).prefix(prefix).encodingType("url"))
                    .contents()
                    .stream()
                    .map(object -> object.key().substring(prefix.length()))
                    .filter(key -> !key.isEmpty() && !key.endsWith("/"))
                    .sorted()
                    .toList();
        }

        public byte[] read(String key) {
            return client.getObjectAsBytes(request -> request.bucket(name).key(key))
                    .asByteArray();
        }

        public void write(String key, byte[] content) {
            client.putObject(request -> request.bucket(name).key(key), RequestBody.fromBytes(content));
        }

        public void delete(String key) {
            client.deleteObject(request -> request.bucket(name).key(key));
        }

        /** The multipart uploads that are neither completed nor aborted. */
        public List<MultipartUpload> uploads() {
            return client.listMultipartUploads(request -> request.bucket(name)).uploads();
        }

        public void abort(MultipartUpload upload) {
            client.abortMultipartUpload(
                    request -> request.bucket(name).key(upload.key()).uploadId(upload.uploadId()));
        }

        public Path download(String folder, Path to) throws IOException {
            Programs.deleteTree(to);
            Files.createDirectories(to);
            for (String key : keys(folder + "/")) {
                Files.createDirectories(requireNonNull(to.resolve(key).getParent()));
                Files.write(to.resolve(key), read(folder + "/" + key));
            }
            return to;
        }

        public void upload(Path folder, String to) throws IOException {
            Output.tree(folder).forEach((key, content) -> write(to + "/" + key, content));
        }
    }
}
