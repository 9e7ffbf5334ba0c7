package xfer.engine.operations;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.file.Layout;
import xfer.api.file.Mark;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.FolderTarget;
import xfer.api.pipeline.Folders;
import xfer.api.pipeline.Published;
import xfer.engine.increments.IncrementBounds;
import xfer.engine.increments.Incremental;
import xfer.engine.merge.FileReviser;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Pipeline;
import xfer.engine.read.TableSource;
import xfer.engine.schemas.Placement;
import xfer.engine.schemas.Relation;

/** How one relation's rows reach their folder. */
final class FolderRoute {
    private FolderRoute() {}

    /** Locks the relation's folder. */
    static FolderTarget open(
            Engine engine,
            Context context,
            Relation relation,
            Import.IntoFolders into,
            Layout layout,
            @Nullable Incremental incremental,
            int mappers)
            throws IOException {
        Placement placement = into.placement();
        List<String> key = placement.mergeKey().isEmpty() ? relation.primaryKey() : placement.mergeKey();
        if (deletes(incremental) && key.isEmpty()) {
            throw XferException.usage(
                    "--delete-missing needs a key, and " + relation.name() + " has none. Name one with --merge-key.");
        }
        Folders.Growth growth = incremental == null
                ? Folders.Growth.WHOLE
                : incremental.merges() ? Folders.Growth.MERGE : Folders.Growth.INCREMENT;
        return engine.plugins()
                .folders()
                .sink(
                        context,
                        new Folders.Destination(
                                placement.path(relation.name()),
                                placement.mode(),
                                layout.named(relation.recordName()),
                                into.arrangement(),
                                growth,
                                key),
                        new FileReviser(engine, mappers));
    }

    private static boolean deletes(@Nullable Incremental incremental) {
        return incremental != null && incremental.missing() == Incremental.Missing.DELETE;
    }

    /** Joins what else an increment has to read in its snapshot, so that the folder's older rows stay right. */
    static void joinRevisions(Pipeline<Published> pipeline, TableSource source, FolderTarget folder)
            throws IOException, SQLException {
        IncrementBounds bounds = source.increment().orElseThrow();
        Relation relation = bounds.increment().relation();
        Incremental options = bounds.increment().options();
        if (deletes(options) && !source.database().sharesSnapshot()) {
            throw XferException.usage(
                    "--delete-missing compares keys inside one snapshot. Drop --no-snapshot, or pass --backend local.");
        }
        if (!folder.holdsRows()) {
            if (bounds.doubt().isPresent()) {
                throw bounds.doubt().get();
            }
            return;
        }
        if (deletes(options)) {
            pipeline.join(source.whole(relation), folder.liveKeys(bounds.doubt()));
        }
        // A folder of every version of each row is left alone, since the older versions never had such a value.
        boolean keyed = options.merges()
                || (options.mode() == Mark.Mode.APPEND && !relation.primaryKey().isEmpty());
        if (keyed) {
            bounds.withNewValues(source.declared())
                    .ifPresent(rows -> pipeline.join(source.whole(rows), folder.backfill()));
        }
    }
}
