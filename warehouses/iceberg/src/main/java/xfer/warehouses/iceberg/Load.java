package xfer.warehouses.iceberg;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.ScanTaskUtil;
import xfer.api.file.Storage;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Published;
import xfer.files.storage.Trees;
import xfer.values.text.Lists;
import xfer.warehouses.iceberg.catalog.IcebergOptions;
import xfer.warehouses.iceberg.commit.Commit;
import xfer.warehouses.iceberg.commit.RunFiles;
import xfer.warehouses.iceberg.commit.Stamp;
import xfer.warehouses.iceberg.commit.Stamps;
import xfer.warehouses.iceberg.commit.TableDraft;
import xfer.warehouses.iceberg.revise.Reviser;
import xfer.warehouses.iceberg.revise.Revision;
import xfer.warehouses.iceberg.write.Fit;
import xfer.warehouses.iceberg.write.TablePlan;
import xfer.warehouses.iceberg.write.WrittenFile;

/** One run's change to a table, as a snapshot: its new files, and what they replace. */
final class Load implements Commit.Change {
    /**
     * How a scan's rows are written.
     *
     * @param spec the id of the partitioning that they are written in
     * @param fields the columns that this run fills, and the others
     */
    record Planned(Fit fit, TablePlan files, int spec, Stamp.Fields fields) {}

    private final Context context;
    private final IcebergOptions options;
    private final BaseState before;
    private final RunFiles run;
    private final Planned planned;
    private final List<WrittenFile> added;
    private final Revision revision;
    private final Checkpoint reached;
    private Reviser.Result revised = Reviser.Result.NONE;

    Load(
            Context context,
            IcebergOptions options,
            BaseState before,
            RunFiles run,
            Planned planned,
            List<WrittenFile> added,
            Revision revision,
            Checkpoint reached) {
        this.context = context;
        this.options = options;
        this.before = before;
        this.run = run;
        this.planned = planned;
        this.added = added;
        this.revision = revision;
        this.reached = reached;
    }

    /** A revision is worked out anew for each try, so it also holds for what others have committed meanwhile. */
    @Override
    public Optional<SnapshotUpdate<?>> draft(TableDraft draft) throws IOException, SQLException {
        TableMetadata now = draft.current();
        boolean replaces = !before.stays();
        before.requireSchema(now, planned.fit().changes().isEmpty() && revision.isEmpty());
        if (options.incremental()) {
            before.requireStamp(new Stamps(context, run.table()).nearest(now, now.currentSnapshot()));
        } else if (replaces) {
            before.requireNoNewRows(now);
        }
        Table table = draft.table();
        planned.fit().evolve(table);
        revised = revision.isEmpty()
                ? Reviser.Result.NONE
                : new Reviser(context, draft, revision).run(run.dataLocation());
        if (added.isEmpty() && revised.isEmpty() && before.base().isPresent() && !replaces) {
            // A new column is recorded only with the first rows that have it, so that its older values are looked for
            // until then.
            draft.reset();
            return !options.incremental() || before.has(reached.mark(), fields())
                    ? Optional.empty()
                    : Optional.of(table.newAppend());
        }
        context.storage().sync(run.dataPath());
        Trees.sync(
                context.storage(),
                Storage.parent(Storage.parent(run.dataPath())),
                List.of(Storage.name(Storage.parent(run.dataPath())) + "/"));
        MetricsConfig metrics = MetricsConfig.forTable(table);
        List<DataFile> files = files().stream()
                .map(file -> file.listed(run.dataLocation(), draft.current().spec(planned.spec()), metrics))
                .toList();
        return Optional.of(update(table, files, replaces && before.base().isPresent(), now.formatVersion()));
    }

    private SnapshotUpdate<?> update(Table table, List<DataFile> files, boolean replaces, int format) {
        if (!replaces && revised.isEmpty()) {
            AppendFiles append = table.newAppend();
            files.forEach(append::appendFile);
            return append;
        }
        if (replaces || format == 1) {
            OverwriteFiles overwrite = replaces
                    ? table.newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue())
                    : table.newOverwrite();
            revised.removed().forEach(overwrite::deleteFile);
            files.forEach(overwrite::addFile);
            return overwrite;
        }
        RowDelta delta =
                table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
        files.forEach(delta::addRows);
        revised.removed().forEach(delta::removeRows);
        revised.deletes().forEach(delta::addDeletes);
        revised.superseded().forEach(delta::removeDeletes);
        return delta;
    }

    /** A column counts as filled only with the first rows that have it. */
    Stamp.Fields fields() {
        Optional<Stamp> earlier = before.stamp().filter(any -> before.stays());
        boolean fills =
                earlier.isEmpty() || !added.isEmpty() || !revision.backfill().isEmpty();
        return new Stamp.Fields(
                Stream.concat(
                                earlier.stream().flatMap(stamp -> stamp.fields().filled().stream()),
                                fills ? planned.fields().filled().stream() : Stream.empty())
                        .distinct()
                        .toList(),
                planned.fields().absent());
    }

    private List<WrittenFile> files() {
        return Lists.concat(added, revised.written());
    }

    /** Called once it is committed. */
    Published report() {
        revised.notes().forEach(context.notes()::add);
        return new Published(
                files().size()
                        + (int) revised.deletes().stream()
                                .map(DeleteFile::location)
                                .distinct()
                                .count(),
                files().stream().mapToLong(WrittenFile::size).sum()
                        + revised.deletes().stream()
                                .mapToLong(ScanTaskUtil::contentSizeInBytes)
                                .sum());
    }
}
