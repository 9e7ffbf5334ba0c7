package xfer.warehouses.iceberg.commit;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;
import xfer.api.file.Manifest;
import xfer.api.file.Mark;
import xfer.api.file.Storage;
import xfer.api.pipeline.Context;
import xfer.files.storage.Trees;
import xfer.values.text.Json;
import xfer.warehouses.iceberg.catalog.OpenTable;

/** Finds the stamp that holds for a snapshot, and keeps the marks that are too large for a table's metadata. */
public record Stamps(Context context, OpenTable table) {
    /** Every snapshot's summary is in the table's one file of metadata, which each reader loads. */
    private static final int MAX_INLINE_CHARS = 2000;

    /** That of the snapshot's nearest ancestor that xfer committed, with its mark. So it follows a rollback. */
    public Optional<Stamp> of(TableMetadata metadata, @Nullable Snapshot snapshot) throws IOException {
        Optional<Stamp> stamp = nearest(metadata, snapshot);
        String file = stamp.map(Stamp::markFile).orElse(null);
        if (file == null) {
            return stamp;
        }
        String path = Storage.child(folder(), Storage.name(file));
        if (!context.storage().exists(path)) {
            context.notes().announce("The mark of " + table.name() + " was in " + path + ", which has gone.");
            return stamp;
        }
        return Optional.of(
                stamp.orElseThrow().with(Json.read(Mark.class, context.storage().readText(path)), file));
    }

    /** Ancestors that have expired are still in the table's earlier files of metadata. */
    public Optional<Stamp> nearest(TableMetadata metadata, @Nullable Snapshot start) {
        Optional<Stamp> newest = Stamp.in(metadata.properties());
        TableMetadata known = metadata;
        for (Snapshot snapshot = start; snapshot != null; snapshot = parent(known, snapshot)) {
            Optional<Stamp> own = Stamp.in(snapshot.summary());
            if (own.isPresent()
                    || String.valueOf(snapshot.parentId())
                            .equals(metadata.properties().get(Stamp.SNAPSHOT))) {
                return own.or(() -> newest);
            }
            if (newest.isPresent() && parent(known, snapshot) == null) {
                Optional<TableMetadata> earlier = withParent(known, snapshot);
                if (earlier.isEmpty() && snapshot.parentId() != null) {
                    tellLoss(newest.get());
                }
                known = earlier.orElse(known);
            }
        }
        return Optional.empty();
    }

    private static @Nullable Snapshot parent(TableMetadata metadata, Snapshot snapshot) {
        Snapshot own = metadata.snapshot(snapshot.snapshotId());
        return own == null || own.parentId() == null ? null : metadata.snapshot(own.parentId());
    }

    /** The metadata from the time when the snapshot was new. Some programs forget a snapshot's parent as they expire that, so one with none is looked up too. */
    private Optional<TableMetadata> withParent(TableMetadata metadata, Snapshot snapshot) {
        for (TableMetadata.MetadataLogEntry entry : metadata.previousFiles()) {
            if (entry.timestampMillis() >= snapshot.timestampMillis()
                    && table.io().newInputFile(entry.file()).exists()) {
                TableMetadata earlier = TableMetadataParser.read(table.io(), entry.file());
                if (earlier.snapshot(snapshot.snapshotId()) != null) {
                    return Optional.of(earlier).filter(found -> parent(found, snapshot) != null);
                }
            }
        }
        return Optional.empty();
    }

    private void tellLoss(Stamp newest) {
        if (newest.mark() != null || newest.markFile() != null) {
            context.notes()
                    .announce("The history of " + table.name()
                            + " since xfer's last load has been removed, so a rollback cannot be ruled out."
                            + Optional.ofNullable(newest.mark())
                                    .map(Mark::lastValue)
                                    .map(value -> " If there was none, that load ended at --last-value " + value + ".")
                                    .orElse(""));
        }
    }

    /** Its name starts with a dot, and so the removal of orphan files passes it over. */
    String folder() throws IOException {
        return table.io().path(Storage.child(table.metadata().location(), Manifest.FOLDER + "/marks"));
    }

    /** The stamp as it is committed. A large mark goes to a file whose name starts so. */
    Stamp stored(Stamp stamp, String prefix) throws IOException {
        Mark mark = stamp.mark();
        if (mark == null || Json.line(mark).length() <= MAX_INLINE_CHARS) {
            return stamp;
        }
        String name = prefix + stamp.commit() + ".json";
        context.storage().makeFolders(folder());
        context.storage().writeText(Storage.child(folder(), name), Json.line(mark));
        context.storage().sync(folder());
        return stamp.with(null, name);
    }

    /** Removes the marks of expired snapshots, but for the one that the last commit went on from. */
    void prune(TableMetadata metadata, Optional<Stamp> previous) throws IOException {
        Set<String> needed = Stream.concat(
                        previous.stream(),
                        metadata.snapshots().stream().flatMap(snapshot -> Stamp.in(snapshot.summary()).stream()))
                .flatMap(stamp -> Stream.ofNullable(stamp.markFile()))
                .collect(toSet());
        if (!needed.isEmpty()) {
            Trees.deleteIf(context.storage(), folder(), file -> !needed.contains(file.name()));
        }
    }
}
