package xfer.warehouses.iceberg.commit;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import xfer.api.XferException;
import xfer.api.file.Storage;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Ledger;
import xfer.files.commit.FolderLedger;
import xfer.files.storage.ObjectStorage;
import xfer.files.storage.Trees;
import xfer.values.text.Failures;
import xfer.values.text.Json;
import xfer.values.text.Names;
import xfer.warehouses.iceberg.catalog.OpenTable;
import xfer.warehouses.iceberg.catalog.StorageIO;

/**
 * A run's lock on a table, and its folder beside that. The folder says that the run has files, and whether it has begun to commit them.
 * From that the next run can tell what a killed one has left.
 */
public final class Workspace implements Closeable {
    private static final String STARTED = "started";
    private static final String COMMITTING = "committing.json";
    private static final int VERSION = 1;

    /** Written before a commit is sent. The table is named by its UUID. */
    public record Intent(int version, String table, String commit) {}

    private enum State {
        UNUSED,
        WRITING,
        /** A commit of the run's files may still land. */
        IN_DOUBT,
        /** An earlier run has committed the files that this one resumes. */
        PUBLISHED,
        COMMITTED
    }

    private final Context context;
    private final Storage storage;
    private final OpenTable table;
    private final String folder;
    private final Storage.Lock lock;

    /** The runs whose commits may still land, until another commit has. */
    private final List<String> unsettled = new ArrayList<>();

    private String id = Names.randomId();
    private String commit = Names.randomId();
    private State state = State.UNUSED;

    /** Whether an earlier run of this id has sent a commit, so that some of its files may be the table's. */
    private boolean inherited;

    private boolean concluded;

    /** Locks the table. */
    public Workspace(Context context, OpenTable table) throws IOException {
        this.context = context;
        this.storage = context.storage();
        this.table = table;
        this.folder = table.io().path(Storage.child(table.metadata().location(), ObjectStorage.WORK));
        this.lock = storage.lock(folder, holder -> Failures.busy(table.name(), List.of(holder)));
    }

    /** Removes what dead runs have left, or resumes one. An increment that has landed is never resumed, since its mark says where to go on. */
    public void review(boolean incremental) throws IOException {
        TableMetadata metadata = table.metadata();
        for (Storage.Entry run : storage.list(folder)) {
            if (!run.folder() || !run.name().matches("\\p{XDigit}{32}")) {
                continue;
            }
            Optional<Intent> intent = intent(run.name(), metadata);
            boolean landed =
                    intent.filter(sent -> Stamp.landed(sent.commit(), metadata)).isPresent();
            if (intent.filter(sent -> sent.version() > VERSION).isPresent()) {
                continue;
            }
            if (!storage.exists(Storage.child(run.path(), STARTED))) {
                forget(run.name()); // it had no files yet, or was done with them
            } else if (intent.isPresent()
                    && !intent.get().table().equals(metadata.uuid())
                    && mayHaveExisted(intent.get().table())) {
                forget(run.name()); // its files stay, since they may be those of a table that was renamed
            } else if (context.mode() == Context.Mode.RESUMABLE
                    && state == State.UNUSED
                    && !(landed && incremental)
                    && FolderLedger.holdsWork(storage, ledger(run.name()))) {
                id = run.name();
                commit = intent.map(Intent::commit).orElse(commit);
                inherited = intent.isPresent();
                state = landed ? State.PUBLISHED : State.WRITING;
            } else if (intent.isEmpty() || landed) {
                remove(run.name(), metadata);
            } else {
                unsettled.add(run.name());
            }
        }
    }

    /** One that was cut short counts as sent, since a resumed run may have written over an earlier one. */
    private Optional<Intent> intent(String run, TableMetadata metadata) throws IOException {
        String file = Storage.child(folder(run), COMMITTING);
        return !storage.exists(file)
                ? Optional.empty()
                : Json.readIfWhole(Intent.class, storage.readText(file))
                        .or(() -> Optional.of(new Intent(VERSION, metadata.uuid(), Names.randomId())));
    }

    /** Whether a table of this UUID may have been committed at this location. */
    private boolean mayHaveExisted(String uuid) throws IOException {
        try {
            return Trees.files(storage, table.io().path(table.metadataLocation())).stream()
                    .filter(file -> file.name().contains(".metadata.json") && file.size() > 0)
                    .anyMatch(file -> uuid.equals(
                            TableMetadataParser.read(table.io(), Storage.child(table.metadataLocation(), file.name()))
                                    .uuid()));
        } catch (StorageIO.Failed unreadable) {
            return true;
        }
    }

    private void remove(String run, TableMetadata metadata) throws IOException {
        new RunFiles(table, run).keepNeeded(context, Optional.of(metadata));
        forget(run);
    }

    /** A folder is not deleted in one step. The file "started" goes first, so that what a kill leaves is not taken for a run that never committed. */
    private void forget(String run) throws IOException {
        storage.delete(Storage.child(folder(run), STARTED));
        storage.delete(folder(run));
    }

    private String folder(String run) {
        return Storage.child(folder, run);
    }

    private String ledger(String run) {
        return Storage.child(folder(run), "ledger");
    }

    public RunFiles files() {
        return new RunFiles(table, id);
    }

    public String scratch() {
        return Storage.child(folder(id), "scratch");
    }

    String commit() {
        return commit;
    }

    /** Whether an earlier run has committed the splits that this one resumes. */
    public boolean published() {
        return state == State.PUBLISHED;
    }

    /** Comes before the run's first file. */
    public void begin() throws IOException {
        if (state == State.UNUSED) {
            state = State.WRITING;
            storage.makeFolders(folder(id));
            storage.writeText(Storage.child(folder(id), STARTED), "");
        }
        storage.makeFolders(files().dataPath());
    }

    /** The two texts are what {@link Ledger#output} and {@link Ledger#target} answer. The check fails if the table cannot take all rows again. */
    public Ledger ledger(String output, String held, Runnable check) throws IOException {
        FolderLedger.Owner owner = new FolderLedger.Owner() {
            @Override
            public boolean published() {
                return Workspace.this.published();
            }

            @Override
            public void startAgain() {
                check.run();
                commit = Names.randomId();
                state = State.WRITING;
            }
        };
        return new FolderLedger(owner, storage, context.notes(), ledger(id), files().dataPath(), output, held);
    }

    /** Comes before a commit is sent. */
    void sending() throws IOException {
        if (!lock.held()) {
            throw XferException.failed(
                    "Another run took over " + table.name() + " while this one was stalled. Run it again.");
        }
        storage.writeText(
                Storage.child(folder(id), COMMITTING),
                Json.line(new Intent(VERSION, table.metadata().uuid(), commit)));
        storage.sync(folder(id));
        state = State.IN_DOUBT;
    }

    /** No commit that this run has sent can land any more. */
    void refused() {
        state = State.WRITING;
    }

    /**
     * The commit has landed, and so no earlier one can.
     *
     * @param names of the data files in it, if all of the run's other files are known to be in it too
     */
    void landed(TableMetadata metadata, Optional<Set<String>> names) throws IOException {
        state = State.COMMITTED;
        try {
            if (names.isPresent() && !inherited) {
                files().keepData(storage, names.get());
            } else {
                files().keepNeeded(context, Optional.of(metadata));
            }
            for (String run : unsettled) {
                remove(run, metadata);
            }
        } catch (IOException | RuntimeException e) {
            state = State.IN_DOUBT; // which leaves the rest to the next run
        }
    }

    /** Until this, a resumable run remembers that it has committed. */
    public void conclude() {
        concluded = true;
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            boolean resumable = context.mode() == Context.Mode.RESUMABLE
                    && !concluded
                    && FolderLedger.holdsWork(storage, ledger(id));
            if (resumable) {
                context.notes().leaves(Ledger.KEPT);
                storage.delete(scratch());
            } else if (state == State.WRITING && !inherited) {
                files().discard(context);
                forget(id);
            } else if (state == State.COMMITTED || state == State.PUBLISHED) {
                storage.deleteIfEmpty(files().dataPath());
                forget(id);
            }
        } catch (IOException | XferException later) {
            // The run's own outcome stands, and the next run removes what is left.
        }
    }
}
