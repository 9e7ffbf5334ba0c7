package xfer.files.commit;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.file.FileFormat;
import xfer.api.file.FolderChecks;
import xfer.api.file.Manifest;
import xfer.api.file.PartitionField;
import xfer.api.file.Storage;
import xfer.api.pipeline.Plugins;
import xfer.files.partitions.PartitionPaths;
import xfer.files.storage.Inventory;

/** What a folder holds already, whoever wrote it. */
public record Folder(
        String path, List<Storage.Entry> files, @Nullable Manifest manifest) {
    private static final int HEAD = 256;

    public static Folder read(Storage files, String path) throws IOException {
        Storage storage = Inventory.of(files, path);
        return storage.exists(path) ? of(storage, path, visible(storage, path)) : empty(path);
    }

    /** The folder with the files of its partitions, in the place of their folders. */
    public static Folder tree(Storage files, String path) throws IOException {
        Storage storage = Inventory.of(files, path);
        return storage.exists(path) ? of(storage, path, walk(storage, path, partition -> {})) : empty(path);
    }

    /** Lists a folder and its partitions, and names each partition's folder to the visitor. */
    public static List<Storage.Entry> walk(Storage storage, String path, Consumer<String> visitor) throws IOException {
        List<Storage.Entry> files = new ArrayList<>();
        for (Storage.Entry entry : visible(storage, path)) {
            if (entry.folder() && PartitionPaths.isPartition(entry.name())) {
                visitor.accept(entry.path());
                files.addAll(walk(storage, entry.path(), visitor));
            } else {
                files.add(entry);
            }
        }
        return files;
    }

    /** As for Spark, a partition's folder is not hidden by a "_" at the start of its column's name. */
    private static List<Storage.Entry> visible(Storage storage, String path) throws IOException {
        return storage.list(path).stream()
                .filter(file -> !file.hidden() || (file.folder() && file.name().matches("_[^=]*=.*")))
                .toList();
    }

    /**
     * The folder whose files were just listed. A commit that overlapped the listing is either still under way, or in the manifest that
     * is read now. In an object store, the files of a commit that is not settled are left out: the new ones before its manifest, and the
     * old ones after it.
     */
    public static Folder of(Storage storage, String path, List<Storage.Entry> files) throws IOException {
        if (storage.objectStore(path).isPresent()) {
            Storage listed = Inventory.of(storage, Storage.child(path, Manifest.FOLDER));
            Folder all = new Folder(path, files, Manifests.read(listed, path).orElse(null));
            Set<String> surplus = Journal.surplus(listed, path, all.manifest);
            return new Folder(
                    path,
                    files.stream()
                            .filter(file -> !surplus.contains(all.name(file)))
                            .toList(),
                    all.manifest);
        }
        if (WorkFolder.inside(storage, path).exchanging()) {
            throw XferException.damaged(
                    path
                            + " is in the middle of a commit. Wait for the run that writes it or, if that was killed, run it again.");
        }
        return new Folder(path, files, Manifests.read(storage, path).orElse(null));
    }

    /** A file's path from the folder on, as the manifest names it. */
    public String name(Storage.Entry file) {
        return name(file.path());
    }

    public String name(String file) {
        return file.substring(Storage.child(path, "").length());
    }

    /** How the files are partitioned: as the manifest says, or else as the path of the first one shows. */
    public List<PartitionField> partitions() {
        return manifest != null && manifest.partitions() != null
                ? manifest.partitions()
                : firstData().stream()
                        .flatMap(file -> PartitionPaths.below(path, file.path()).stream())
                        .map(constant -> new PartitionField(PartitionField.Transform.IDENTITY, constant.name()))
                        .toList();
    }

    public FileFormat format(Plugins plugins, Storage storage, Storage.Entry file) throws IOException {
        return format(
                plugins,
                storage,
                file,
                manifest == null ? null : manifest.part(name(file)).orElse(null));
    }

    public static Folder empty(String path) {
        return new Folder(path, List.of(), null);
    }

    /** A file's format: from its entry in the manifest, or else from its name and its first bytes. */
    public static FileFormat format(Plugins plugins, Storage storage, Storage.Entry file, Manifest.@Nullable Part part)
            throws IOException {
        if (part != null) {
            return plugins.format(part.layout().format());
        }
        try (InputStream in = storage.open(file.path())) {
            byte[] head = in.readNBytes(HEAD);
            return plugins.formats().stream()
                    .filter(format -> format.recognises(file.name(), head))
                    .findFirst()
                    .orElseThrow();
        }
    }

    public Optional<Storage.Entry> firstData() {
        return files.stream().filter(file -> !file.folder() && file.size() > 0).findFirst();
    }

    /** The manifest's entries for files that are still there. */
    public List<Manifest.Part> parts() {
        Set<String> names = files.stream().map(this::name).collect(toSet());
        return manifest == null
                ? List.of()
                : manifest.files().stream()
                        .filter(part -> names.contains(part.name()))
                        .toList();
    }

    /** Whether it has a manifest, and just the files which that lists. */
    public boolean asListed() {
        return manifest != null && files.size() == manifest.files().size() && parts().size() == files.size();
    }

    /** The names of the part files that are known to have no rows. */
    public Set<String> emptyParts() {
        return Stream.concat(
                        parts().stream()
                                .filter(part -> part.measured() && part.rows() == 0)
                                .map(Manifest.Part::name),
                        files.stream()
                                .filter(file -> !file.folder()
                                        && file.size() == 0
                                        && file.name().startsWith("part-"))
                                .map(this::name))
                .collect(toSet());
    }

    /** Whether any file may hold a row. */
    public boolean holdsRows() {
        Set<String> empty = emptyParts();
        return files.stream().anyMatch(file -> file.folder() || (file.size() > 0 && !empty.contains(name(file))));
    }

    /**
     * Fails if a file that the manifest lists is gone or has another size, unless the user has waived that. The result no
     * longer lists such files.
     */
    public Folder checked(FolderChecks checks) {
        if (manifest == null) {
            return this;
        }
        Map<String, Storage.Entry> byName = files.stream().collect(toMap(this::name, file -> file));
        List<Manifest.Part> kept = new ArrayList<>();
        for (Manifest.Part part : manifest.files()) {
            Storage.Entry file = byName.get(part.name());
            if (file == null && part.rows() > 0 && !checks.waives(FolderChecks.Waiver.REMOVED)) {
                throw XferException.damaged(
                        Storage.child(path, part.name())
                                + " is in the folder's manifest, but is missing. Copy it again or, if it was removed on purpose, pass --ignore-missing.");
            }
            if (file != null) {
                kept.add(
                        Integrity.expects(part, file, checks)
                                ? part
                                : Manifest.Part.editable(part.name(), part.layout(), part.constants()));
            }
        }
        return new Folder(path, files, manifest.listing(kept));
    }

    /** The folder as it will be without these files. It also forgets the files that had gone missing. */
    public Folder without(Set<String> names) {
        Folder rest = new Folder(
                path, files.stream().filter(file -> !names.contains(name(file))).toList(), manifest);
        return manifest == null ? rest : new Folder(path, rest.files, manifest.listing(rest.parts()));
    }

    /** The manifest after an append. An append without a mark drops the old mark, since its rows may lie above that. */
    public Manifest appended(Manifest written) {
        return manifest == null
                ? written
                : written.with(manifest.files())
                        .marked(written.mark() == null && written.rows() == 0 ? manifest.mark() : written.mark());
    }

    /** The columns that the files say they have, if they do. */
    public Optional<List<Column>> columns(Plugins plugins, Storage storage) throws IOException {
        Optional<Storage.Entry> first = firstData();
        if (first.isEmpty()) {
            return Optional.empty();
        }
        if (manifest != null && !parts().isEmpty()) {
            return Optional.of(manifest.columns());
        }
        return Optional.ofNullable(format(plugins, storage, first.get()).schema(storage, first.get()))
                .map(FileFormat.Schema::columns);
    }

    public boolean hasSqoopTypes(Plugins plugins, Storage storage) throws IOException {
        Optional<Storage.Entry> first = firstData();
        if (first.isEmpty() || parts().stream().anyMatch(part -> part.layout().sqoopTypes())) {
            return first.isPresent();
        }
        return format(plugins, storage, first.get()).hasSqoopTypes(storage, first.get());
    }
}
