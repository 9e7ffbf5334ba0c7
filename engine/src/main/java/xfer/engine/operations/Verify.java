package xfer.engine.operations;

import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.file.FolderChecks;
import xfer.api.file.Layout;
import xfer.api.file.ReadOptions;
import xfer.api.file.Storage;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.FileSource;
import xfer.api.pipeline.WarehouseOptions;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Retries;
import xfer.engine.read.SourceDatabase;
import xfer.engine.read.TableSource;
import xfer.engine.schemas.Placement;
import xfer.engine.schemas.ReadRequest;
import xfer.engine.schemas.Relation;
import xfer.engine.splits.Splitting;
import xfer.engine.verify.Comparison;
import xfer.engine.verify.Sides;
import xfer.values.text.Lists;

/**
 * Tables and their folders, each into a checksum.
 *
 * @param more further paths that hold a single table's rows
 * @param warehouse has the other sides instead of the folders, if it is not null
 */
public record Verify(
        ReadRequest read,
        Splitting splitting,
        Placement placement,
        List<String> more,
        @Nullable WarehouseOptions warehouse,
        Layout layout,
        FolderChecks checks,
        TableFlags flags)
        implements TableReading {
    public Verify with(TableFlags others) {
        return new Verify(read, splitting, placement, more, warehouse, layout, checks, others);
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
        try (SourceDatabase database = open(engine)) {
            List<Relation> relations = new ArrayList<>();
            List<Verify> asked = new ArrayList<>();
            List<FileSource> folders = new ArrayList<>();
            List<String> missing = new ArrayList<>();
            Map<String, String> unmatched = read.all() ? places(engine) : new HashMap<>();
            for (TableFlags.Own<Verify> own : flags.of(database, database.someRelations(), this, Verify.class)) {
                Relation named = own.relation();
                String path = read.all() ? unmatched.remove(named.name()) : placement.path(named.name());
                if (path == null) {
                    missing.add(named.name());
                    continue;
                }
                FileSource folder = warehouse != null
                        ? engine.warehouse(warehouse)
                                .source(warehouse, named.name(), ReadOptions.of(strictness), context)
                        : engine.folders().source(context, "--target-dir", with(path), ReadOptions.of(strictness));
                folders.add(folder);
                asked.add(own.asked());
                relations.add(Relation.isOwnRows(folder.origin()) ? named.ownRows(database.session()) : named);
            }
            missing.addAll(withoutTables(engine, unmatched));
            database.freeze(relations);
            List<Sides> sides = new ArrayList<>();
            for (int i = 0; i < relations.size(); i++) {
                TableSource table = asked.get(i).source(database, relations.get(i));
                sides.add(Sides.of(table, folders.get(i), layout, context));
            }
            String place = warehouse == null ? Comparison.FOLDER : Comparison.TARGET;
            List<Comparison.Findings> findings = new Comparison(engine, database, Optional.empty(), place).run(sides);
            return read.all()
                    ? new Report.Compared(
                            warehouse != null ? "The namespace" : placement.root(), findings, missing, damage)
                    : new Report.Verified(
                            relations.get(0).name(), folders.get(0).name(), place, findings.get(0), damage);
        }
    }

    /** Where each table's other side is, by the table's name. */
    private Map<String, String> places(Engine engine) throws IOException {
        Context context = engine.context(FolderChecks.STRICT);
        return warehouse == null
                ? Placement.tables(context, engine.storage().resolve(placement.root()), "--warehouse-dir")
                : engine.warehouse(warehouse).tables(warehouse, context).stream()
                        .collect(toMap(name -> name, name -> name, (first, again) -> first, TreeMap::new));
    }

    /** Those of the folders that an import has finished, and whose tables were asked for. */
    private List<String> withoutTables(Engine engine, Map<String, String> folders) throws IOException {
        Storage storage = engine.storage();
        List<String> names = new ArrayList<>();
        for (Map.Entry<String, String> folder : folders.entrySet()) {
            if (read.scope() instanceof ReadRequest.Many many
                    && many.filter().takes(folder.getKey())
                    && (warehouse != null
                            || engine.folders().described(storage, folder.getValue())
                            || storage.exists(Storage.child(folder.getValue(), "_SUCCESS")))) {
                names.add(folder.getKey() + " (in the database)");
            }
        }
        return names;
    }

    @Override
    public List<String> paths() {
        return warehouse != null ? List.of() : with(placement.root());
    }

    @Override
    public Optional<WarehouseOptions> warehouseOptions() {
        return Optional.ofNullable(warehouse);
    }

    private List<String> with(String first) {
        return Lists.concat(List.of(first), more);
    }
}
