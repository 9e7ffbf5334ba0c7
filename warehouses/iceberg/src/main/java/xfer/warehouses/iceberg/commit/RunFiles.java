package xfer.warehouses.iceberg.commit;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import xfer.api.file.Storage;
import xfer.api.pipeline.Context;
import xfer.files.storage.ObjectStorage;
import xfer.files.storage.Trees;
import xfer.warehouses.iceberg.catalog.OpenTable;

/** The files that one run adds to a table. Its data files have a folder of their own, and the names of its others start alike, so that any run can find them. */
public record RunFiles(OpenTable table, String id) {
    public String dataLocation() {
        return Storage.child(table.dataLocation(), ObjectStorage.RUN_FOLDER + id);
    }

    public String dataPath() throws IOException {
        return table.io().path(dataLocation());
    }

    String prefix() {
        return ObjectStorage.RUN_FOLDER + id + "-";
    }

    /** Deletes its data files but those of these names. */
    void keepData(Storage storage, Set<String> names) throws IOException {
        Trees.deleteIf(storage, dataPath(), file -> !names.contains(file.name()));
        storage.deleteIfEmpty(dataPath());
    }

    /** Deletes the files of this process's own run. A table's metadata is many files, which are listed only if it has added any. */
    void discard(Context context) throws IOException {
        if (table.io().written().isEmpty()) {
            keepData(context.storage(), Set.of());
            context.storage().deleteIfEmpty(Storage.parent(dataPath()));
        } else {
            keepNeeded(context, Optional.empty());
        }
    }

    /** Deletes all its files that no snapshot of the metadata needs. With no metadata that is all of them. */
    void keepNeeded(Context context, Optional<TableMetadata> metadata) throws IOException {
        Storage storage = context.storage();
        Set<String> needed = metadata.isPresent() ? needed(metadata.get()) : Set.of();
        keepData(storage, needed);
        for (String folder : List.of(table.io().path(table.metadataLocation()), new Stamps(context, table).folder())) {
            Trees.deleteIf(storage, folder, file -> file.name().startsWith(prefix()) && !needed.contains(file.name()));
            storage.deleteIfEmpty(folder);
        }
        storage.deleteIfEmpty(Storage.parent(dataPath()));
    }

    /** The names of its files that any snapshot has. Other programs may have listed them in manifests of their own. */
    private Set<String> needed(TableMetadata metadata) throws IOException {
        Set<String> names = new HashSet<>();
        Consumer<String> add = location -> names.add(location.contains(id) ? Storage.name(location) : "");
        Set<String> read = new HashSet<>();
        Stamp.in(metadata.properties()).map(Stamp::markFile).ifPresent(add);
        for (Snapshot snapshot : metadata.snapshots()) {
            Optional.ofNullable(snapshot.manifestListLocation()).ifPresent(add);
            Stamp.in(snapshot.summary()).map(Stamp::markFile).ifPresent(add);
            for (ManifestFile manifest : snapshot.allManifests(table.io())) {
                if (read.add(manifest.path())) {
                    add.accept(manifest.path());
                    try (ManifestReader<? extends ContentFile<?>> files = manifest.content() == ManifestContent.DATA
                            ? ManifestFiles.read(manifest, table.io(), metadata.specsById())
                            : ManifestFiles.readDeleteManifest(manifest, table.io(), metadata.specsById())) {
                        files.forEach(file -> add.accept(file.location()));
                    }
                }
            }
        }
        return names;
    }
}
