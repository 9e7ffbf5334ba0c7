package xfer.cli.handoff;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import xfer.api.XferException;
import xfer.api.file.Storage;
import xfer.values.process.Environment;

/** Finds the jars that xfer does not bundle: other drivers, and Hadoop's connectors. */
public final class DriverJars {
    /** The jars of known drivers. Only these are taken from Sqoop's folder, whose other libraries would clash with xfer's. */
    private static final Pattern DRIVER = Pattern.compile(
            "(?i).*(jdbc|jcc|db2|jtds|tdgss|orai18n|oraclepki|osdt_|xdb|jconn|jt400|ngdbc|redshift|vertica|h2|hsqldb|derby).*");

    /** The connectors to object stores among a Hadoop installation's jars, and what those need. */
    private static final Pattern CONNECTOR = Pattern.compile(
            "(gcs-connector|hadoop-(azure|aliyun|cos|huaweicloud)|azure-|aliyun-|cos_api|wildfly-openssl|jetty-util).*");

    private DriverJars() {}

    public static List<String> find() throws IOException {
        List<String> jars = new ArrayList<>();
        for (String entry : Environment.variable("XFER_LIB").stream()
                .flatMap(path -> Stream.of(path.split(File.pathSeparator)))
                .toList()) {
            if (!Files.exists(Path.of(entry))) {
                throw XferException.usage("XFER_LIB names " + entry + ", which does not exist.");
            }
            jars.addAll(jars(Path.of(entry)));
        }
        // For the JVM build the program is java, and its launcher says where xfer is.
        String program = requireNonNullElse(System.getProperty("xfer.launcher"), "/proc/self/exe");
        if (Files.exists(Path.of(program))) {
            jars.addAll(jars(Path.of(program).toRealPath().resolveSibling("lib")));
        }
        jars(Path.of(Environment.variable("SQOOP_HOME").orElse("/usr/lib/sqoop"), "lib")).stream()
                .filter(jar -> DRIVER.matcher(Storage.name(jar)).matches()
                        && !Storage.name(jar).matches("(sqlite|postgresql|mysql|mariadb|hive).*"))
                .forEach(jars::add);
        return jars;
    }

    /** The jars in HADOOP_CLASSPATH, where sites name their connectors, and the known ones of the installation. */
    static List<String> connectors() throws IOException {
        List<String> jars = new ArrayList<>();
        for (String entry : Environment.variable("HADOOP_CLASSPATH").orElse("").split(File.pathSeparator)) {
            jars.addAll(entry.isEmpty() ? List.of() : jars(Path.of(entry.replaceFirst("/\\*$", ""))));
        }
        for (String folder : List.of("share/hadoop/tools/lib", "share/hadoop/common/lib", "lib", ".")) {
            jars(Path.of(Environment.variable("HADOOP_HOME").orElse("/usr/lib/hadoop"), folder)).stream()
                    .filter(jar -> CONNECTOR.matcher(Storage.name(jar)).matches())
                    .forEach(jars::add);
        }
        return jars;
    }

    /** Hive's own driver, from its installation or from among the others. */
    static List<String> hive(Optional<String> home) throws IOException {
        return Stream.concat(find().stream(), jars(Path.of(home.orElse("/usr/lib/hive"), "jdbc")).stream())
                .filter(jar -> Storage.name(jar).startsWith("hive-jdbc"))
                .toList();
    }

    private static List<String> jars(Path path) throws IOException {
        try (Stream<Path> files = Files.isDirectory(path) ? Files.list(path) : Stream.of(path)) {
            return files.filter(file -> file.toString().endsWith(".jar") && Files.isReadable(file))
                    .map(file -> file.toAbsolutePath().toString())
                    .sorted()
                    .toList();
        }
    }
}
