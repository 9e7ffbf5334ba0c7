package xfer.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Iceberg's own REST catalog on loopback, and a Spark that knows it as "lake". They end with this JVM. */
public final class Lake {
    /** The guarded catalog's token, and OAuth's secret. */
    public static final String SECRET = "xfer-test-catalog-secret";

    private static final List<String> OPENED =
            List.of("sun.nio.ch", "java.nio", "java.lang.invoke", "sun.util.calendar");
    private static @Nullable Lake shared;

    private final Daemons catalog = new Daemons("iceberg", Files.createTempDirectory("xfer-iceberg"));
    private final Daemons spark = new Daemons("spark", Files.createTempDirectory("xfer-spark"));

    private Lake() throws IOException {
        catalog.awaitPort(
                catalog.launch(
                        "rest",
                        java(
                                catalog,
                                "iceberg",
                                "Rest",
                                List.of("-XX:TieredStopAtLevel=1", "-Xmx256m"),
                                List.of(
                                        catalog.value("port"),
                                        catalog.value("guarded_port"),
                                        catalog.value("home"),
                                        SECRET,
                                        S3.endpoint(S3.shared().port()),
                                        S3.ACCESS_KEY,
                                        S3.SECRET_KEY))),
                "rest",
                "port");
    }

    public static synchronized Lake shared() throws IOException {
        shared = shared != null ? shared : new Lake();
        return shared;
    }

    /** Compiles a recipe's one class, and returns the command that runs it. */
    private static List<String> java(
            Daemons daemons, String recipe, String main, List<String> options, List<String> arguments)
            throws IOException {
        String jars = daemons.value("jars") + "/*";
        if (!Files.exists(daemons.configuration().resolve(main + ".class"))) {
            Programs.run(
                    Daemons.JAVA + "c",
                    "-J-XX:TieredStopAtLevel=1",
                    "-proc:none",
                    "-cp",
                    jars,
                    "-d",
                    daemons.configuration().toString(),
                    Daemons.recipe(recipe) + "/" + main + ".java");
        }
        return Stream.of(
                        List.of(
                                "env",
                                "AWS_EC2_METADATA_DISABLED=true",
                                "SPARK_LOCAL_IP=127.0.0.1",
                                Daemons.JAVA,
                                "-Djava.net.preferIPv4Stack=true"),
                        options,
                        OPENED.stream()
                                .map(opened -> "--add-opens=java.base/" + opened + "=ALL-UNNAMED")
                                .toList(),
                        List.of("-cp", daemons.configuration() + ":" + jars, main),
                        arguments)
                .flatMap(List::stream)
                .toList();
    }

    public int port() {
        return Integer.parseInt(catalog.value("port"));
    }

    /** The same catalog, behind a login. It vends the keys to the test store. */
    public int guardedPort() {
        return Integer.parseInt(catalog.value("guarded_port"));
    }

    public static String url(int port) {
        return "http://127.0.0.1:" + port;
    }

    /** The folder of a table whose location was left to the catalog. */
    public Path folder(String table) {
        return Path.of(catalog.value("home"), "warehouse", table.replace('.', '/'));
    }

    /** The command that runs statements in a Spark of its own, as a job would. */
    public List<String> sparkJob(String... statements) throws IOException {
        return java(
                spark,
                "spark",
                "Sql",
                List.of("-Xmx4g"),
                Stream.concat(Stream.of(url(port())), Stream.of(statements)).toList());
    }

    /** Generating code for each statement would take longer than these few rows do. */
    private synchronized int sparkPort() throws IOException {
        if (spark.processes().isEmpty()) {
            List<String> options = Stream.concat(
                            Stream.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g"),
                            Stream.of(
                                            "codegen.wholeStage=false",
                                            "codegen.factoryMode=NO_CODEGEN",
                                            "adaptive.enabled=false",
                                            "catalog.lake.client.region=us-east-1",
                                            "catalog.lake.s3.path-style-access=true",
                                            "catalog.lake.s3.endpoint="
                                                    + S3.endpoint(S3.shared().port()),
                                            "catalog.lake.s3.access-key-id=" + S3.ACCESS_KEY,
                                            "catalog.lake.s3.secret-access-key=" + S3.SECRET_KEY)
                                    .map(setting -> "-Dspark.sql." + setting))
                    .toList();
            spark.awaitPort(
                    spark.launch(
                            "spark", java(spark, "spark", "Sql", options, List.of(url(port()), spark.value("port")))),
                    "spark",
                    "port");
        }
        return Integer.parseInt(spark.value("port"));
    }

    /** Runs statements in Spark, and returns the rows of the last, with tabs between their values. */
    public List<String> sql(String... statements) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), sparkPort())) {
            socket.getOutputStream().write(String.join(";\n", statements).getBytes(UTF_8));
            socket.shutdownOutput();
            String answer = new String(socket.getInputStream().readAllBytes(), UTF_8);
            if (!answer.startsWith("+")) {
                throw new IOException("Spark refused " + List.of(statements) + ": " + answer);
            }
            return answer.substring(1).lines().toList();
        }
    }
}
