package xfer.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The processes of one product, from its recipe in the test kit: a pom for its jars, and its settings. They end with this JVM. */
final class Daemons {
    static final String JAVA = System.getProperty("java.home") + "/bin/java";
    static final String JAVA_OPTIONS =
            "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djava.net.preferIPv4Stack=true --add-opens=java.base/java.lang=ALL-UNNAMED";

    private static final String PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:";
    private static final Set<Integer> TAKEN = ConcurrentHashMap.newKeySet();

    private final String product;
    private final Path home;
    private final List<Process> processes = new CopyOnWriteArrayList<>();
    private final Map<String, String> values = new ConcurrentHashMap<>();

    Daemons(String product, Path home) throws IOException {
        this.product = product;
        this.home = home;
        Files.createDirectories(logs());
        Files.createDirectories(configuration());
        values.putAll(Map.of(
                "home",
                home.toString(),
                "kdc",
                home.toString(),
                "jars",
                jars(product).toString()));
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    }

    Path configuration() {
        return home.resolve("conf");
    }

    Path logs() {
        return home.resolve("logs");
    }

    List<Process> processes() {
        return processes;
    }

    static Path recipe(String product) {
        return Xfer.root().resolve("testkit").resolve(product);
    }

    /** The daemons' jars have versions of their own, so they are resolved apart from the project's. */
    static synchronized Path jars(String product) throws IOException {
        Path jars = Xfer.root().resolve("testkit/target").resolve(product);
        Path pom = recipe(product).resolve("pom.xml");
        Path resolved = jars.resolve("pom.xml");
        if (!Files.exists(resolved) || Files.mismatch(pom, resolved) >= 0) {
            Programs.deleteTree(jars);
            Programs.run(
                    Xfer.root() + "/mvnw",
                    "-q",
                    "-B",
                    "-f",
                    pom.toString(),
                    PLUGIN + "copy-dependencies",
                    "-DoutputDirectory=" + jars);
            Programs.run(
                    "gcc",
                    "-O2",
                    "-shared",
                    "-fPIC",
                    "-o",
                    jars + "/loopback.so",
                    recipe("hadoop") + "/loopback.c",
                    "-ldl");
            Files.copy(pom, resolved);
        }
        return jars;
    }

    /** One file from Maven Central, named as group:artifact:version:type and perhaps :classifier, alone in a folder. */
    static synchronized Path artifact(String folderName, String coordinates) throws IOException {
        Path folder = Xfer.root().resolve("testkit/target").resolve(folderName);
        String[] parts = coordinates.split(":");
        Path file =
                folder.resolve(parts[1] + "-" + parts[2] + (parts.length > 4 ? "-" + parts[4] : "") + "." + parts[3]);
        if (!Files.exists(file)) {
            Programs.run(
                    Xfer.root() + "/mvnw",
                    "-q",
                    "-B",
                    "-f",
                    recipe("hadoop") + "/pom.xml",
                    PLUGIN + "copy",
                    "-Dartifact=" + coordinates,
                    "-DoutputDirectory=" + folder);
        }
        return file;
    }

    void define(String name, String value) {
        values.put(name, value);
    }

    /** What was defined under this name, or else a free port. */
    String value(String name) {
        return values.computeIfAbsent(name, port -> freePort());
    }

    /** Below the range from which the kernel numbers outgoing connections, which would take it before its daemon starts. */
    private static String freePort() {
        while (true) {
            int port = 20_000 + ThreadLocalRandom.current().nextInt(12_000);
            try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                if (TAKEN.add(port)) {
                    return Integer.toString(port);
                }
            } catch (IOException taken) {
                // try another
            }
        }
    }

    /** One of the recipe's files, with each @name@ filled in. */
    String template(String name) throws IOException {
        return Pattern.compile("@([a-z_]+)@")
                .matcher(Files.readString(recipe(product).resolve(name)))
                .replaceAll(word -> Matcher.quoteReplacement(value(word.group(1))));
    }

    /** Writes a site file for each FILE of the lines FILE:NAME=VALUE. */
    void configure(String settings) throws IOException {
        Map<String, String> sites = settings.lines()
                .filter(line -> !line.startsWith("#") && !line.isBlank())
                .map(line -> line.split("[:=]", 3))
                .collect(Collectors.groupingBy(
                        parts -> parts[0],
                        Collectors.mapping(
                                parts -> "<property><name>" + parts[1] + "</name><value>" + parts[2]
                                        + "</value></property>\n",
                                joining())));
        for (Map.Entry<String, String> site : sites.entrySet()) {
            Files.writeString(
                    configuration().resolve(site.getKey() + ".xml"),
                    "<configuration>\n" + site.getValue() + "</configuration>\n");
        }
    }

    /** Every socket of the program is bound to loopback, whatever it asks for. */
    ProcessBuilder environment(List<String> command) throws IOException {
        List<String> located = new ArrayList<>(command);
        located.set(
                0,
                Programs.find(command.get(0))
                        .orElseThrow(
                                () -> new IOException(command.get(0) + " is not installed. scripts/test installs it."))
                        .toString());
        ProcessBuilder builder = new ProcessBuilder(located).directory(home.toFile());
        builder.environment()
                .putAll(Map.of(
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "HADOOP_HOME",
                        home.toString(),
                        "HADOOP_CONF_DIR",
                        configuration().toString(),
                        "TZ",
                        "UTC",
                        "LD_PRELOAD",
                        jars(product) + "/loopback.so",
                        "KRB5_CONFIG",
                        value("kdc") + "/krb5.conf",
                        "KRB5_KDC_PROFILE",
                        home + "/krb5.conf",
                        "KRB5CCNAME",
                        "FILE:" + value("kdc") + "/tickets"));
        return builder;
    }

    Process launch(String name, List<String> command) throws IOException {
        Process process = environment(command)
                .redirectErrorStream(true)
                .redirectOutput(logs().resolve(name + ".log").toFile())
                .start();
        processes.add(process);
        return process;
    }

    void awaitLog(Process process, String name, String text) throws IOException {
        Path log = logs().resolve(name + ".log");
        Programs.awaitReady(
                process,
                log,
                () -> Optional.of(Files.readString(log, ISO_8859_1))
                        .filter(said -> said.contains(text))
                        .orElseThrow());
    }

    void awaitPort(Process process, String name, String port) throws IOException {
        Programs.awaitReady(process, logs().resolve(name + ".log"), () -> {
            new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(value(port))).close();
            return true;
        });
    }

    synchronized void stop() {
        List<ProcessHandle> all = processes.stream()
                .flatMap(daemon -> Stream.concat(Stream.of(daemon.toHandle()), daemon.descendants()))
                .toList();
        all.forEach(ProcessHandle::destroyForcibly);
        processes.forEach(daemon -> daemon.onExit().join());
        try {
            Programs.deleteTree(home);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
