package xfer.cli.command;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Model.CommandSpec;
import xfer.api.XferException;
import xfer.api.file.Mark;
import xfer.engine.changes.Following;
import xfer.engine.operations.Copy;
import xfer.engine.operations.Import;
import xfer.engine.operations.Replicate;
import xfer.engine.operations.Request;
import xfer.engine.operations.TableReading;
import xfer.engine.pipeline.ClusterOptions;
import xfer.values.text.Sets;
import xfer.warehouses.iceberg.catalog.IcebergOptions;

/** What a command's flags mean under --incremental changes. */
record ChangeFlags(CommandSpec spec, IncrementOptions increment) {
    private static final long DATABASE_INTERVAL_MILLIS = 250;
    private static final long FILES_INTERVAL_MILLIS = 5000;
    private static final BigDecimal LONGEST_INTERVAL =
            BigDecimal.valueOf(Duration.ofDays(1).toSeconds());

    /** The flags that do not go with it, by the reason. */
    private static final Map<String, List<String>> REFUSED = Map.of(
            "the log has the changes of whole tables",
            List.of("--query", "--where", "--boundary-query"),
            "the log tells which rows have changed",
            List.of("--check-column", "--last-value", "--overlap", "--delete-missing"),
            "rows are matched by the source's primary key",
            List.of("--merge-key", "--update-key", "--update-mode"),
            "a position in the log stands for one snapshot",
            List.of("--no-snapshot"),
            "a row that is set aside would leave its table out of step",
            List.of("--reject-dir"));

    static boolean refuses(String flag) {
        return REFUSED.values().stream().anyMatch(flags -> flags.contains(flag));
    }

    private boolean typed(String flag) {
        return spec.commandLine().getParseResult().hasMatchedOption(flag);
    }

    /** Typed, or set by the site's defaults. */
    private boolean given(String flag) {
        Object value =
                spec.findOption(flag) == null ? null : spec.findOption(flag).getValue();
        return typed(flag) || value instanceof String || Boolean.TRUE.equals(value);
    }

    /** The request as one that follows the log, if that was asked for. */
    Request applied(Request request) {
        if (increment.mode != Mark.Mode.CHANGES) {
            return request;
        }
        new TreeMap<>(REFUSED)
                .forEach((reason, flags) -> flags.stream().filter(this::given).forEach(flag -> {
                    throw XferException.usage(
                            flag + " does not go with --incremental changes, since " + reason + ". Drop it.");
                }));
        boolean copy = request.operation() instanceof Copy;
        if (request.operation() instanceof Import read
                && (read.into() instanceof Import.IntoPipe
                        || read.warehouseOptions()
                                .filter(options -> !options.warehouse().equals(IcebergOptions.NAME))
                                .isPresent())) {
            throw XferException.usage(
                    "--incremental changes needs a target that keeps its position: a folder, an Iceberg table or a database.");
        }
        if (copy && typed("--append")) {
            throw XferException.usage(
                    "Only an import keeps the changes themselves. Drop --append, and the tables follow the source's.");
        }
        if (request.cluster().choice() == ClusterOptions.Choice.YARN) {
            throw XferException.usage("Tasks on the cluster cannot share the log. Use --backend local.");
        }
        if (increment.maxWait < 0) {
            throw XferException.usage("--max-wait takes seconds, from 0 up.");
        }
        return request.with(new Replicate(
                (TableReading) request.operation(),
                new Following(
                        Sets.of(Map.of(
                                Following.Option.HISTORY, typed("--append"),
                                Following.Option.CONTINUOUS, increment.follow,
                                Following.Option.AFRESH, typed("--replace"),
                                Following.Option.RESUMABLE, given("--resume"),
                                Following.Option.DRY_RUN, given("--dry-run"))),
                        intervalMillis(copy),
                        increment.maxWait)));
    }

    private long intervalMillis(boolean copy) {
        BigDecimal seconds = increment.interval;
        if (seconds == null) {
            return copy ? DATABASE_INTERVAL_MILLIS : FILES_INTERVAL_MILLIS;
        }
        if (!increment.follow || seconds.signum() <= 0 || seconds.compareTo(LONGEST_INTERVAL) > 0) {
            throw XferException.usage(
                    "--follow-interval goes with --follow, and takes seconds: more than 0, and a day's at most.");
        }
        return (long) Math.ceil(seconds.doubleValue() * 1000);
    }
}
