package xfer.engine.operations;

import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import xfer.api.file.Mark;
import xfer.api.pipeline.Published;
import xfer.api.pipeline.RevisableSink;
import xfer.engine.increments.IncrementBounds;
import xfer.engine.increments.Incremental;
import xfer.engine.pipeline.Pipeline;
import xfer.engine.read.TableSource;
import xfer.engine.schemas.Relation;

/** What else an increment has to read in its snapshot, so that its sink's older rows stay right. */
final class Revisions {
    private Revisions() {}

    static boolean deletes(@Nullable Incremental incremental) {
        return incremental != null && incremental.missing() == Incremental.Missing.DELETE;
    }

    static void join(Pipeline<Published> pipeline, TableSource source, RevisableSink sink)
            throws IOException, SQLException {
        IncrementBounds bounds = source.increment().orElseThrow();
        Relation relation = bounds.increment().relation();
        Incremental options = bounds.increment().options();
        if (deletes(options) && !source.database().sharesSnapshot()) {
            throw Incremental.outsideSnapshot();
        }
        if (!sink.holdsRows()) {
            if (bounds.doubt().isPresent()) {
                throw bounds.doubt().get();
            }
            return;
        }
        if (deletes(options)) {
            pipeline.join(source.whole(relation), sink.liveKeys(bounds.doubt()));
        }
        // A sink that has every version of each row is left alone, since the older versions never had such a value.
        boolean keyed = options.merges()
                || (options.mode() == Mark.Mode.APPEND && !relation.primaryKey().isEmpty());
        if (keyed) {
            bounds.withNewValues(source.declared())
                    .ifPresent(rows -> pipeline.join(source.whole(rows), sink.backfill()));
        }
    }
}
