package xfer.engine.operations;

import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.api.Tagged;
import xfer.api.database.Description;
import xfer.api.file.Mark;
import xfer.api.pipeline.Published;
import xfer.engine.load.TableSink;
import xfer.engine.verify.Comparison;

/** What an operation did. */
public sealed interface Report extends Tagged {
    /** It has printed all that it has to say. */
    record Printed() implements Report {}

    record Imported(String backend, String consistency, List<ImportedTable> tables) implements Report {}

    /**
     * One table or query of an import.
     *
     * @param mark that of an increment
     * @param obstacle why that has to be tried again later, if it has
     */
    record ImportedTable(
            String source,
            String target,
            long rows,
            Published published,
            @Nullable Mark mark,
            @Nullable String obstacle) {}

    record Planned(String backend, DryRun plan) implements Report {}

    record Exported(String backend, int files, TableSink.Receipt load) implements Report {}

    record Copied(String backend, String source, String consistency, TableSink.Receipt load) implements Report {}

    /** Of its rows, {@code replaced} took the place of older ones and {@code added} had a new key. */
    record Merged(String backend, String target, long rows, long replaced, long added) implements Report {}

    /** The damage is how the folder differs from its own manifest, if it does. */
    record Verified(
            String source,
            String target,
            Comparison.Findings findings,
            @Nullable String damage) implements Report {}

    record Described(Description description) implements Report {}
}
