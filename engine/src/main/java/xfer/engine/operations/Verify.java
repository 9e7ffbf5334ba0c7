package xfer.engine.operations;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.file.FolderChecks;
import xfer.api.file.Layout;
import xfer.api.file.ReadOptions;
import xfer.api.file.Storage;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.FileSource;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Retries;
import xfer.engine.read.SourceDatabase;
import xfer.engine.schemas.Placement;
import xfer.engine.schemas.ReadRequest;
import xfer.engine.schemas.Relation;
import xfer.engine.splits.Splitting;
import xfer.engine.verify.Comparison;
import xfer.engine.verify.Sides;

/**
 * Tables and their folders, each into a checksum.
 *
 * @param more further paths that hold a single table's rows
 */
public record Verify(
        ReadRequest read,
        Splitting splitting,
        Placement placement,
        List<String> more,
        Layout layout,
        FolderChecks checks,
        TableFlags flags)
        implements Operation {
    public Verify with(TableFlags others) {
        return new Verify(read, splitting, placement, more, layout, checks, others);
    }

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
        try (SourceDatabase database = new SourceDatabase(engine, read, splitting, Set.of())) {
            List<Relation> relations = new ArrayList<>();
            List<Verify> asked = new ArrayList<>();
            List<FileSource> folders = new ArrayList<>();
            List<String> missing = new ArrayList<>();
            Map<String, String> unmatched = read.all()
                    ? Placement.tables(
                            engine.context(FolderChecks.STRICT),
                            engine.storage().resolve(placement.root()),
                            "--warehouse-dir")
                    : new HashMap<>();
            for (TableFlags.Own<Verify> own :
                    flags.of(database.someRelations(), this, Verify.class, Verify::read, database.session())) {
                Relation named = own.relation();
                String path = read.all() ? unmatched.remove(named.name()) : placement.path(named.name());
                if (path == null) {
                    missing.add(named.name());
                    continue;
                }
                FileSource folder = engine.plugins()
                        .folders()
                        .source(context, "--target-dir", with(path), ReadOptions.of(strictness));
                folders.add(folder);
                asked.add(own.asked());
                relations.add(Relation.isOwnRows(folder.origin()) ? named.ownRows(database.session()) : named);
            }
            missing.addAll(withoutTables(engine, unmatched));
            database.freeze(relations);
            List<Sides> sides = new ArrayList<>();
            for (int i = 0; i < relations.size(); i++) {
                Verify own = asked.get(i);
                sides.add(Sides.of(
                        database.source(relations.get(i), Optional.empty()).reading(own.read, own.splitting),
                        folders.get(i),
                        own.read,
                        layout,
                        context));
            }
            List<Comparison.Findings> findings = new Comparison(engine, database, Optional.empty()).run(sides);
            return read.all()
                    ? new Report.Compared(placement.root(), findings, missing, damage)
                    : new Report.Verified(
                            relations.get(0).name(), folders.get(0).name(), findings.get(0), damage);
        }
    }

    /** Those of the folders that an import has finished, and whose tables were asked for. */
    private List<String> withoutTables(Engine engine, Map<String, String> folders) throws IOException {
        Storage storage = engine.storage();
        List<String> names = new ArrayList<>();
        for (Map.Entry<String, String> folder : folders.entrySet()) {
            if (read.scope() instanceof ReadRequest.Many many
                    && many.filter().takes(folder.getKey())
                    && (engine.plugins().folders().described(storage, folder.getValue())
                            || storage.exists(Storage.child(folder.getValue(), "_SUCCESS")))) {
                names.add(folder.getKey() + " (in the database)");
            }
        }
        return names;
    }

    @Override
    public List<String> paths() {
        return with(placement.root());
    }

    private List<String> with(String first) {
        return Stream.concat(Stream.of(first), more.stream()).toList();
    }

    @Override
    public boolean hasUsersSql() {
        return read.hasUsersSql(splitting.boundaryQuery()) || flags.hasUsersSql();
    }
}
