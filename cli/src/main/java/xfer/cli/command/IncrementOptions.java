package xfer.cli.command;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.file.Mark;
import xfer.api.pipeline.WriteMode;
import xfer.engine.increments.Incremental;

/** Flags of incremental imports. */
final class IncrementOptions {
    @Option(
            names = "--incremental",
            paramLabel = "MODE",
            description =
                    "Read only what is new: append, lastmodified for changed rows too, or changes from the database's log.")
    Mark.@Nullable Mode mode;

    @Option(names = "--check-column", paramLabel = "COL", description = "The number or the time that tells new rows.")
    @Nullable
    String column;

    @Option(
            names = "--last-value",
            paramLabel = "VALUE",
            description = "Where to start. Default: where the last run stopped.")
    @Nullable
    String lastValue;

    @Option(
            names = "--merge-key",
            paramLabel = "COL,...",
            description = "With lastmodified, replace the older rows that have the same key.")
    @Nullable
    String mergeKey;

    @Option(names = "--delete-missing", description = "Also remove the rows whose keys have gone from the source.")
    boolean deleteMissing;

    @Option(
            names = "--max-wait",
            paramLabel = "SECONDS",
            description = "How long to wait for open transactions. Default: 30.")
    int maxWait = 30;

    @Option(
            names = "--overlap",
            paramLabel = "SECONDS",
            description = "How far back to look for rows that committed late. Default: 3600.")
    int overlap = 3600;

    @Option(
            names = "--follow",
            description = "With --incremental changes, go on applying them until a signal ends the run.")
    boolean follow;

    @Option(
            names = "--follow-interval",
            paramLabel = "SECONDS",
            description = "The least time between two commits of --follow. Default: 0.25 into a database, else 5.")
    @Nullable
    BigDecimal interval;

    /** Null unless rows are told by a check column. */
    @Nullable
    Incremental incremental(boolean merges, Run run) {
        if (mode == Mark.Mode.CHANGES) {
            return null;
        }
        if (follow || interval != null) {
            throw XferException.usage("--follow needs the database's log. Pass --incremental changes.");
        }
        if (mode == null) {
            if (deleteMissing) {
                throw XferException.usage("--delete-missing goes with --incremental. A full load has no missing rows.");
            }
            if (column != null || lastValue != null) {
                run.notes().add("No effect without --incremental: --check-column and --last-value.");
            }
            return null;
        }
        if (column == null) {
            throw XferException.usage(
                    "--incremental needs the column that tells new rows. Name it with --check-column.");
        }
        if (maxWait < 0 || overlap < 0) {
            throw XferException.usage("--max-wait and --overlap take seconds, from 0 up.");
        }
        if (lastValue != null && lastValue.isBlank()) {
            throw XferException.usage(
                    "--last-value is empty. Give a value, or leave the flag out to go on from the stored mark.");
        }
        return new Incremental(
                mode,
                column,
                lastValue,
                maxWait,
                overlap,
                merges,
                deleteMissing ? Incremental.Missing.DELETE : Incremental.Missing.KEEP,
                Incremental.Memory.NONE);
    }

    /** As in Sqoop, rows are merged only by lastmodified, and --append wins. */
    boolean merges(WriteMode asked) {
        return mode == Mark.Mode.LASTMODIFIED
                && asked != WriteMode.APPEND
                && (deleteMissing || !TransferOptions.list(mergeKey).isEmpty());
    }

    /** The key by which rows are merged, or found to be missing. */
    List<String> key(WriteMode asked, Run run) {
        if (deleteMissing && mode == Mark.Mode.LASTMODIFIED && asked == WriteMode.APPEND) {
            throw XferException.usage(
                    "--append keeps every version of a row, and --delete-missing only the rows that exist. Drop one of them.");
        }
        if (merges(asked) || deleteMissing) {
            return TransferOptions.list(mergeKey);
        }
        if (mergeKey != null) {
            run.notes().add("--merge-key has no effect: it takes --incremental lastmodified, without --append.");
        }
        return List.of();
    }

    WriteMode targetMode(WriteMode asked, boolean merges) {
        if (mode == Mark.Mode.CHANGES) {
            return WriteMode.APPEND;
        }
        if (mode != null && asked == WriteMode.REPLACE) {
            throw XferException.usage(
                    "--delete-target-dir would remove the earlier increments. Drop it, or drop --incremental.");
        }
        return merges || mode == Mark.Mode.APPEND ? WriteMode.APPEND : asked;
    }
}
