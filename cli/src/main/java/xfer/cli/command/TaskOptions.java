package xfer.cli.command;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import xfer.api.XferException;
import xfer.engine.pipeline.ClusterOptions;
import xfer.engine.pipeline.Limits;

/** Flags of every tool that runs tasks. */
final class TaskOptions {
    private static final int USUAL_MAPPERS = 4;
    private static final int MAX_MAPPERS = 1000;
    private static final Pattern RATE = Pattern.compile("(?i)([1-9]\\d{0,9}) ?(?:([kmg]?)i?(b))?(?:/s)?");

    @Option(
            names = {"-m", "--num-mappers"},
            paramLabel = "N",
            description = "How many tasks run at once. Default: 4.")
    @Nullable
    Integer mappers;

    @Option(
            names = "--backend",
            paramLabel = "NAME",
            description = "Where tasks run: auto, local or yarn. Default: auto.")
    ClusterOptions.Choice backend = ClusterOptions.Choice.AUTO;

    @Option(names = "--mapreduce-job-name", paramLabel = "NAME", description = "The job's name on YARN.")
    @Nullable
    String jobName;

    @Option(
            names = "--cluster-java-home",
            paramLabel = "DIR",
            description = "A JDK 17 or newer on the cluster's nodes.")
    @Nullable
    String clusterJava;

    @Option(
            names = "--max-rate",
            paramLabel = "RATE",
            description = "The most rows, or bytes as in 50MB, for each second, over all tasks.")
    @Nullable
    String rate;

    @Option(
            names = "--stall-timeout",
            paramLabel = "SECONDS",
            description = "Give up a connection on which nothing happens. Default: 120; 0 is never.")
    int stallSeconds = 120;

    @Option(names = "--json", description = "Print the report as JSON on standard output.")
    boolean json;

    int mappers() {

        if (mappers != null && (mappers < 1 || mappers > MAX_MAPPERS)) {
            throw XferException.usage("-m takes a number from 1 to " + MAX_MAPPERS + ".");
        }
        return requireNonNullElse(mappers, USUAL_MAPPERS);
    }

    Limits limits() {
        if (rate == null) {
            return new Limits(0, Limits.Unit.ROWS, stallSeconds);
        }
        Matcher parts = RATE.matcher(rate.strip());
        if (!parts.matches()) {
            throw XferException.usage("--max-rate takes rows or bytes for each second, such as 10000 or 50MB.");
        }
        String unit = requireNonNullElse(parts.group(2), "").toLowerCase(Locale.ROOT);
        return new Limits(
                Long.parseLong(parts.group(1))
                        * Math.pow(
                                rate.matches("(?i).*ib.*") ? 1024 : 1000, unit.isEmpty() ? 0 : "kmg".indexOf(unit) + 1),
                parts.group(3) != null ? Limits.Unit.BYTES : Limits.Unit.ROWS,
                stallSeconds);
    }

    ClusterOptions cluster(HadoopOptions hadoop) {
        return hadoop.options(backend, jobName, clusterJava);
    }
}
