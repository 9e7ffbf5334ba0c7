package xfer.core.load;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import xfer.core.Plugins;
import xfer.core.Run;
import xfer.core.db.Session;
import xfer.core.file.Storage;
import xfer.core.plan.ExportPlan;

/** Moves some files into a table. Every backend runs this same code. */
public final class ExportTask implements AutoCloseable {
    /** Parsed rows in one statement. The first is smaller, so that the server starts soon. */
    private static final long SEGMENT = 12 << 20;

    private static final long FIRST_SEGMENT = 1 << 20;

    private final ExportPlan plan;
    private final Rejects rejects;
    private final Run run;
    private final Pieces pieces;

    public ExportTask(
            ExportPlan plan,
            List<SourceFile> files,
            Loader loader,
            Plugins plugins,
            Storage storage,
            Rejects rejects,
            Run run)
            throws SQLException {
        this.plan = plan;
        this.rejects = rejects;
        this.run = run;
        this.pieces = new Pieces(
                new Scan(files, plan.load().columns(), plan.options()),
                new Screen(plan, loader),
                plugins,
                storage,
                plan.mappers(),
                run);
    }

    /** Writes until the files end. Several sessions may do so at once, each taking other records. */
    public Counts drain(Session session) throws SQLException, IOException {
        return drain(session, piece -> {});
    }

    /** The tagger sees each piece before it is written, and may fill in columns that no file has. */
    public Counts drain(Session session, Consumer<Piece> tagger) throws SQLException, IOException {
        SegmentWriter writer = new SegmentWriter(session, plan, rejects);
        long largest = plan.atomic() ? SEGMENT : Math.max(FIRST_SEGMENT, 2 * SEGMENT / Math.max(2, plan.mappers()));
        Counts total = Counts.NONE;
        for (long size = FIRST_SEGMENT; ; size = Math.min(largest, 4 * size)) {
            List<Piece> segment = pieces.take(run.pace().limited() ? 1 : size);
            if (segment.isEmpty()) {
                return total;
            }
            segment.forEach(tagger);
            segment.forEach(piece -> run.pace().await(plan.load().columns(), piece.batch(), run));
            Counts counts = writer.write(segment);
            if (!plan.atomic()) {
                session.commit();
            }
            total = total.plus(counts);
            run.advance(counts.written() + counts.unmatched());
        }
    }

    @Override
    public void close() {
        pieces.close();
    }
}
