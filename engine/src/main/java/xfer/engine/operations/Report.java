package xfer.engine.operations;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.api.Tagged;
import xfer.api.database.ChangeLog;
import xfer.api.database.Description;
import xfer.api.database.Session;
import xfer.api.database.Table;
import xfer.api.file.Mark;
import xfer.api.pipeline.Published;
import xfer.engine.changes.Replication;
import xfer.engine.load.DatabaseLoad;
import xfer.engine.load.TableSink;
import xfer.engine.schemas.Draft;
import xfer.engine.schemas.Targets;
import xfer.engine.verify.Comparison;
import xfer.values.text.Lists;

/** What an operation did. */
public sealed interface Report extends Tagged {
    /** It has printed all that it has to say. */
    record Printed() implements Report {}

    record Imported(String backend, String consistency, List<ImportedTable> tables) implements Report {}

    /**
     * One table or query of an import.
     *
     * @param mark that of an increment
     * @param moments when the runs began that read its rows, if it was resumed
     * @param obstacle why that has to be tried again later, if it has
     */
    record ImportedTable(
            String source,
            String target,
            long rows,
            Published published,
            @Nullable Mark mark,
            List<String> moments,
            @Nullable String obstacle) {}

    record Planned(String backend, DryRun plan) implements Report {}

    /** The statements that a load would run to make its tables, and the names of those that exist. */
    record Drafted(List<String> statements, List<String> existing, List<String> omissions) implements Report {

        static Drafted of(Session target, Targets targets, Draft draft) throws SQLException {
            List<String> making = draft.blueprint().statements();
            List<String> placed =
                    making.isEmpty() ? making : Lists.concat(target.ddl().using(targets.schema()), making);
            return new Drafted(
                    Lists.concat(draft.alterations(), placed),
                    targets.existing().values().stream().map(Table::name).toList(),
                    draft.omissions());
        }
    }

    /** The rejects are the folders in which records were set aside. */
    record Exported(String backend, int files, TableSink.Receipt load, List<String> rejects, List<String> omissions)
            implements Report {}

    record ExportedAll(DatabaseLoad.Outcome outcome) implements Report {}

    record Copied(String consistency, DatabaseLoad.Outcome outcome) implements Report {}

    /** A log was followed, into a database or else into files. */
    record Replicated(boolean intoDatabase, Replication.Outcome outcome) implements Report {}

    /** What xfer has made on a server, and the one of those that was dropped. */
    record Slotted(List<ChangeLog.Slot> slots, @Nullable String dropped) implements Report {}

    /** Of its rows, {@code replaced} took the place of older ones and {@code added} had a new key. */
    record Merged(String backend, String target, long rows, long replaced, long added) implements Report {}

    /** So many small files were joined into those that were published. */
    record Compacted(String backend, String target, int joined, Published published) implements Report {}

    /** The damage is how the folder differs from its own manifest, if it does. */
    record Verified(
            String source,
            String target,
            String place,
            Comparison.Findings findings,
            @Nullable String damage) implements Report {}

    /** Several tables against their folders, or any number against another database. */
    record Compared(
            String other,
            List<Comparison.Findings> tables,
            List<String> missing,
            @Nullable String damage) implements Report {}

    record Described(Description description) implements Report {}
}
