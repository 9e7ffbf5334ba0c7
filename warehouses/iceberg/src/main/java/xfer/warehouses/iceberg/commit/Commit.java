package xfer.warehouses.iceberg.commit;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.file.Storage;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Context;
import xfer.values.process.Threads;
import xfer.values.text.Failures;
import xfer.values.text.Json;
import xfer.warehouses.iceberg.catalog.OpenCatalog;
import xfer.warehouses.iceberg.catalog.OpenTable;
import xfer.warehouses.iceberg.catalog.StorageIO;

/**
 * Commits one snapshot. Each try is drafted on the table as it is then, and the catalog takes it only if the table is still so. Therefore at most
 * one try can land, and a try whose reply was lost may be followed by another. The table itself tells whether one has landed.
 */
public final class Commit {
    private static final int TRIES = 10;
    private static final long FIRST_WAIT_MILLIS = 50;
    private static final long LONGEST_WAIT_MILLIS = 2000;

    /** What a run does to the table. */
    @FunctionalInterface
    public interface Change {
        /** Fails if it does not fit the table as it is now. Empty if there is nothing to commit. The update is not committed yet. */
        Optional<SnapshotUpdate<?>> draft(TableDraft table) throws IOException, SQLException;
    }

    private final Context context;
    private final OpenCatalog catalog;
    private final Workspace workspace;
    private final Stamps stamps;
    private final String name;
    private final OpenTable table;

    /** The snapshots on which tries were based whose outcome is unknown. Each may land for as long as its snapshot is the table's. */
    private final Set<Optional<Long>> doubts = new HashSet<>();

    /** How the last try failed. */
    private @Nullable RuntimeException refusal;

    /** Whether a try has been sent that may have landed, or may yet. */
    private boolean inDoubt;

    /** The files of metadata that were written for tries that failed, or may have. */
    private final List<String> spare = new ArrayList<>();

    public Commit(Context context, OpenCatalog catalog, OpenTable table, Workspace workspace) {
        this.context = context;
        this.catalog = catalog;
        this.workspace = workspace;
        this.stamps = new Stamps(context, table);
        this.name = table.name();
        this.table = table;
    }

    /** The previous stamp is the one that the run went on from. */
    public void run(Change change, String source, Stamp.Fields fields, Checkpoint reached, Optional<Stamp> previous)
            throws IOException, SQLException {
        Stamp stamp =
                new Stamp(Stamp.VERSION, workspace.commit(), source, reached.mark(), null, fields, reached.moments());
        try {
            for (int tries = 0; !tryOnce(change, stamp, previous, tries); tries++) {
                pause(tries);
            }
        } catch (IOException | SQLException | RuntimeException e) {
            XferException failure = catalog.refusals().explain(e);
            throw inDoubt ? unknown(failure) : failure;
        }
    }

    /** Returns whether the change has landed, or needs no commit. */
    private boolean tryOnce(Change change, Stamp stamp, Optional<Stamp> previous, int tries)
            throws IOException, SQLException {
        Optional<TableMetadata> now;
        try {
            now = look(tries);
        } catch (RuntimeException e) {
            if (!inDoubt || tries >= TRIES) {
                throw e;
            }
            return false;
        }
        if (now.isPresent() && Stamp.landed(stamp.commit(), now.get())) {
            finish(now.get(), Optional.empty(), previous);
            return true;
        }
        if (refusal != null) {
            requireHope(refusal, now, tries);
        }
        Optional<TableMetadata> next = draft(change, now.orElseGet(table::metadata), stamp);
        if (next.isEmpty()) {
            return true;
        }
        Optional<Set<String>> names = tries > 0 ? Optional.empty() : Optional.of(added(next.get()));
        if (!send(now, next.get())) {
            return false;
        }
        finish(next.get(), names, previous);
        return true;
    }

    /** The table does not have any try so far. Fails unless another is worth making. */
    private void requireHope(RuntimeException last, Optional<TableMetadata> now, int tries) {
        doubts.retainAll(Set.of(snapshot(now)));
        inDoubt = !doubts.isEmpty();
        if (!inDoubt) {
            workspace.refused();
            spare.forEach(table.io()::deleteFile);
            spare.clear();
        }
        if (table.staged().isPresent() && now.isPresent()) {
            throw XferException.failed(
                    "Another program made " + name + " meanwhile, and nothing was committed. Run the command again.");
        }
        if (certain(last) || tries >= TRIES || context.run().stopped()) {
            throw last instanceof CommitFailedException
                    ? XferException.failed(
                            "Others kept committing to " + name + ", and nothing was committed. Run the command again.",
                            last)
                    : last;
        }
    }

    private static Optional<Long> snapshot(Optional<TableMetadata> table) {
        return table.map(TableMetadata::currentSnapshot).map(Snapshot::snapshotId);
    }

    /** The table as the catalog has it now. A new one is empty until it is made. */
    private Optional<TableMetadata> look(int tries) {
        if (table.staged().isEmpty()) {
            return Optional.of(table.operations().refresh());
        }
        return tries == 0 ? Optional.empty() : catalog.load(table.id()).map(OpenTable::metadata);
    }

    private Optional<TableMetadata> draft(Change change, TableMetadata base, Stamp stamp)
            throws IOException, SQLException {
        OpenTable.requireKnown(base, name);
        TableDraft draft = new TableDraft(table, base, workspace.files());
        Optional<SnapshotUpdate<?>> update = change.draft(draft);
        if (update.isEmpty()) {
            return Optional.empty();
        }
        String json = Json.line(stamps.stored(stamp, workspace.files().prefix()));
        update.get().set(Stamp.KEY, json);
        update.get().commit();
        draft.table()
                .updateProperties()
                .set(Stamp.KEY, json)
                .set(
                        Stamp.SNAPSHOT,
                        Long.toString(draft.current().currentSnapshot().snapshotId()))
                .commit();
        return Optional.of(draft.current());
    }

    /** Returns whether the catalog has said that it took the metadata. */
    private boolean send(Optional<TableMetadata> base, TableMetadata next) throws IOException {
        if (!inDoubt) {
            context.run().check();
            workspace.sending();
        }
        try {
            table.operations().commit(base.orElse(null), next);
            return true;
        } catch (RuntimeException e) {
            // Even a refusal may answer a request that a client has repeated, after the first had landed.
            inDoubt = true;
            refusal = e;
            if (!certain(e) && !(e instanceof CommitFailedException)) {
                doubts.add(snapshot(base));
            }
            String own = table.metadataLocation() + "/";
            table.io().written().stream()
                    .filter(location -> location.startsWith(own)
                            && location.contains(".metadata.json")
                            && !spare.contains(location))
                    .forEach(spare::add);
            return false;
        }
    }

    /** Whether the failure shows that its try will never land, and that another would fare no better. */
    private static boolean certain(RuntimeException failure) {
        return failure instanceof StorageIO.Failed
                || failure instanceof org.apache.iceberg.exceptions.AlreadyExistsException
                || failure instanceof NoSuchTableException
                || failure instanceof NoSuchNamespaceException
                || failure instanceof ValidationException
                || failure instanceof BadRequestException
                || failure instanceof NotAuthorizedException
                || failure instanceof ForbiddenException
                || (failure.getCause() instanceof SQLException refused && !Failures.lostConnection(refused));
    }

    /** The names of the files that the current snapshot has added. */
    private Set<String> added(TableMetadata metadata) {
        SnapshotChanges changes = SnapshotChanges.builderFor(new TableDraft(table, metadata, workspace.files()).table())
                .snapshot(metadata.currentSnapshot())
                .build();
        Set<String> names = new HashSet<>();
        changes.addedDataFiles().forEach(file -> names.add(Storage.name(file.location())));
        changes.addedDeleteFiles().forEach(file -> names.add(Storage.name(file.location())));
        return names;
    }

    private void finish(TableMetadata metadata, Optional<Set<String>> names, Optional<Stamp> previous)
            throws IOException {
        workspace.landed(metadata, names);
        try {
            stamps.prune(metadata, previous);
            spare.stream()
                    .filter(file -> !file.equals(metadata.metadataFileLocation())
                            && metadata.previousFiles().stream()
                                    .noneMatch(entry -> entry.file().equals(file)))
                    .forEach(table.io()::deleteFile);
        } catch (IOException | RuntimeException e) {
            // The commit stands, and these files only take room.
        }
    }

    private XferException unknown(XferException cause) {
        return new XferException(
                XferException.Category.OUTCOME_UNKNOWN,
                "It is not known whether the commit to " + name + " landed, so its files were kept. "
                        + cause.getMessage()
                        + " Look at the table's newest snapshot with xfer inspect; an increment is safe to run again.",
                cause);
    }

    private static void pause(int tries) {
        long most = Math.min(LONGEST_WAIT_MILLIS, FIRST_WAIT_MILLIS << tries);
        Threads.sleep(ThreadLocalRandom.current().nextLong(most / 2, most));
    }
}
