package xfer.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import xfer.api.XferException;
import xfer.cli.handoff.SqoopSite;
import xfer.engine.pipeline.ClusterOptions;

/** Hadoop's generic options, and the login to a cluster. */
final class HadoopOptions {
    @Option(
            names = "-D",
            paramLabel = "NAME=VALUE",
            description = "A Hadoop property, such as mapreduce.job.queuename.")
    List<String> properties = new ArrayList<>();

    @Option(names = "-conf", paramLabel = "FILE", description = "A further Hadoop configuration file.")
    List<String> files = new ArrayList<>();

    @Option(names = "-fs", paramLabel = "URI", description = "The default file system.")
    @Nullable
    String fileSystem;

    @Option(names = "-jt", paramLabel = "HOST:PORT", description = "The resource manager, or local.")
    @Nullable
    String resourceManager;

    @Option(names = "-libjars", paramLabel = "JAR,...", description = "Jars for the tasks' class path.")
    @Nullable
    String jars;

    @Option(names = "-files", paramLabel = "FILE,...", description = "Files for the tasks' working folder.")
    @Nullable
    String shipped;

    @Option(
            names = "-archives",
            paramLabel = "FILE,...",
            description = "Archives to unpack in the tasks' working folder.")
    @Nullable
    String archives;

    @Option(names = "-tokenCacheFile", paramLabel = "FILE", description = "A file of Hadoop's delegation tokens.")
    @Nullable
    String tokens;

    @Option(
            names = "--principal",
            paramLabel = "NAME",
            description = "Log in to Kerberos as this principal. Default: the ticket cache.")
    @Nullable
    String principal;

    @Option(names = "--keytab", paramLabel = "FILE", description = "The principal's keytab.")
    @Nullable
    String keytab;

    /** The properties of sqoop-site.xml, then those of the command line, which win. */
    private Stream<String> allProperties() {
        return Stream.concat(SqoopSite.properties().stream(), properties.stream())
                .filter(SqoopSite::mayPassOn);
    }

    /** Whether a property whose name matches is true. */
    boolean isSet(String name) {
        return allProperties()
                .filter(property -> property.matches("(?s)" + name + "=.*"))
                .reduce((earlier, later) -> later)
                .filter(property -> property.matches("(?i).*=true"))
                .isPresent();
    }

    ClusterOptions options(ClusterOptions.Choice choice, @Nullable String jobName, @Nullable String javaHome) {
        if ((principal == null) != (keytab == null)) {
            throw XferException.usage("--principal and --keytab go together.");
        }
        List<String> generic = new ArrayList<>();
        BiConsumer<String, @Nullable String> add =
                (flag, value) -> generic.addAll(value == null ? List.of() : List.of(flag, value));
        files.forEach(file -> add.accept("-conf", file));
        add.accept("-fs", fileSystem);
        add.accept("-jt", resourceManager);
        allProperties().forEach(property -> add.accept("-D", property));
        add.accept("-libjars", jars);
        add.accept("-files", shipped);
        add.accept("-archives", archives);
        add.accept("-tokenCacheFile", tokens);
        return new ClusterOptions(choice, generic, jobName, javaHome, principal, keytab);
    }
}
