package xfer.cli.handoff;

import static xfer.values.process.Environment.variable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import xfer.api.XferException;
import xfer.engine.pipeline.ClusterOptions;
import xfer.files.s3.S3Storage;
import xfer.files.storage.LocalStorage;

/** What this machine has for reaching a cluster: a configuration folder and a Java. */
public final class HadoopSetup {
    private static final int JAVA = 17;

    private HadoopSetup() {}

    public static Optional<Path> configuration() {
        Optional<Path> named = variable("HADOOP_CONF_DIR").map(Path::of);
        if (named.isPresent() && !Files.isDirectory(named.get())) {
            throw XferException.usage("HADOOP_CONF_DIR is " + named.get()
                    + ", which is not a folder. Point it at the one that holds core-site.xml, or unset it.");
        }
        return named.or(() -> Stream.concat(
                        variable("HADOOP_HOME").stream()
                                .flatMap(home -> Stream.of(home + "/etc/hadoop", home + "/conf")),
                        Stream.of("/etc/hadoop/conf"))
                .map(Path::of)
                .filter(folder -> Files.exists(folder.resolve("core-site.xml")))
                .findFirst());
    }

    /**
     * Whether a path is Hadoop's to resolve: it has another scheme than file:, or has none while a cluster is configured. One on S3 is only if
     * Hadoop's files may hold settings for it.
     */
    public static boolean resolves(String path, ClusterOptions options) {
        if (S3Storage.holds(path)) {
            return mayHaveSettings(options);
        }
        return LocalStorage.scheme(path)
                .map(name -> !name.equals("file"))
                .orElseGet(() -> configuration().isPresent()
                        || options.generic().stream()
                                .anyMatch(word -> word.matches("-fs|-conf|fs\\.default(FS|\\.name)=.*")));
    }

    /** Whether there are files of Hadoop's, which only it reads. */
    static boolean mayHaveSettings(ClusterOptions options) {
        return configuration().isPresent()
                || options.generic().contains("-conf")
                || options.properties().keySet().stream().anyMatch(name -> name.endsWith("credential.provider.path"));
    }

    /** One of the JDK's programs. */
    public static Optional<Path> program(String name) {
        return variable("JAVA_HOME")
                .map(home -> Stream.of(home + "/bin"))
                .orElseGet(() -> Stream.of(variable("PATH").orElse("").split(":")))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** A process of the JDK's, with none of xfer's secrets in its environment. */
    public static ProcessBuilder child(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeIf(name -> name.matches("XFER_.*(PASSWORD|TOKEN|CREDENTIAL)|PGPASSWORD"));
        builder.environment().put("LC_ALL", "C.UTF-8");
        return builder;
    }

    static Path java() throws IOException {
        Optional<Path> java = program("java");
        if (java.isEmpty()) {
            throw XferException.failed("Hadoop, and drivers that are not bundled, need Java " + JAVA
                    + " or newer, and none was found. Set JAVA_HOME.");
        }
        Path release = java.get().toRealPath().resolveSibling("../release");
        Matcher version = Pattern.compile("JAVA_VERSION=\"(\\d+)")
                .matcher(Files.isReadable(release) ? Files.readString(release) : "");
        if (version.find() && Integer.parseInt(version.group(1)) < JAVA) {
            throw XferException.failed(java.get() + " is older than Java " + JAVA + ". Set JAVA_HOME to a newer one.");
        }
        return java.get();
    }

    static List<String> javaOptions() {
        return Stream.concat(
                        variable("KRB5_CONFIG").map(file -> "-Djava.security.krb5.conf=" + file).stream(),
                        Stream.of("HADOOP_CLIENT_OPTS", "XFER_JAVA_OPTS")
                                .flatMap(name -> variable(name).stream())
                                .flatMap(options -> Stream.of(options.strip().split("\\s+"))))
                .toList();
    }
}
