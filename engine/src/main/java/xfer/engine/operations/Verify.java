package xfer.engine.operations;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.file.FolderChecks;
import xfer.api.file.Layout;
import xfer.api.file.ReadOptions;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.FileSource;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Retries;
import xfer.engine.read.ReadOption;
import xfer.engine.read.SourceDatabase;
import xfer.engine.schemas.Placement;
import xfer.engine.schemas.ReadRequest;
import xfer.engine.schemas.Relation;
import xfer.engine.splits.Splitting;
import xfer.engine.verify.Comparison;
import xfer.engine.verify.Sides;

/** A table and its folder, each into a checksum. */
public record Verify(ReadRequest read, Splitting splitting, Placement placement, Layout layout, FolderChecks checks)
        implements Operation {
    /** A folder that is not as its manifest says is compared all the same, to show what has changed. */
    @Override
    public Report run(Engine engine, PrintWriter out) {
        try {
            return Retries.run(engine, Retries.Commits.AT_THE_END, attempt -> compare(attempt, checks, null));
        } catch (XferException damage) {
            if (damage.category() != XferException.Category.DAMAGED) {
                throw damage;
            }
            try {
                return Retries.run(
                        engine,
                        Retries.Commits.AT_THE_END,
                        attempt -> compare(attempt, checks.lenient(), damage.getMessage()));
            } catch (XferException unreadable) {
                damage.addSuppressed(unreadable);
                throw damage;
            }
        }
    }

    private Report compare(Engine engine, FolderChecks strictness, @Nullable String damage)
            throws SQLException, IOException {
        Context context = engine.context(strictness);
        try (SourceDatabase database = new SourceDatabase(engine, read, splitting, Set.of(ReadOption.SEVERAL_PASSES))) {
            Relation named = database.relations().get(0);
            FileSource folder = engine.plugins()
                    .folders()
                    .source(context, "--target-dir", placement.path(named.name()), ReadOptions.of(strictness));
            Relation relation = Relation.isOwnRows(folder.origin()) ? named.ownRows(database.session()) : named;
            database.freeze(List.of(relation));
            Sides sides = Sides.of(database.source(relation, Optional.empty()), folder, read, layout, context);
            return new Report.Verified(
                    relation.name(), folder.name(), new Comparison(engine, database, sides).run(), damage);
        }
    }

    @Override
    public List<String> paths() {
        return List.of(placement.root());
    }

    @Override
    public boolean hasUsersSql() {
        return read.hasUsersSql(splitting.boundaryQuery());
    }
}
