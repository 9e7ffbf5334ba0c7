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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.file.FileFormat;
import xfer.api.file.FolderChecks;
import xfer.api.file.Manifest;
import xfer.api.file.Storage;
import xfer.api.pipeline.Plugins;

/** What a folder holds already, whoever wrote it. */
public record Folder(
        String path, List<Storage.Entry> files, @Nullable Manifest manifest) {
    private static final int HEAD = 256;

    public static Folder read(Storage storage, String path) throws IOException {
        if (!storage.exists(path)) {
            return empty(path);
        }
        // The files are listed first. A commit that overlaps the listing is then either still under way, or in the
        // manifest that is read next.
        List<Storage.Entry> files =
                storage.list(path).stream().filter(file -> !file.hidden()).toList();
        if (Target.committing(storage, path)) {
            throw new XferException(
                    XferException.Category.DAMAGED,
                    path
                            + " is in the middle of a commit. Wait for the run that writes it or, if that was killed, run it again.",
                    null);
        }
        return new Folder(path, files, Manifests.read(storage, path).orElse(null));
    }

    public static Folder empty(String path) {
        return new Folder(path, List.of(), null);
    }

    /** A file's format: from its entry in the manifest, or else from its name and its first bytes. */
    public static FileFormat format(Plugins plugins, Storage storage, Storage.Entry file, @Nullable Manifest manifest)
            throws IOException {
        Optional<Manifest.Part> part = manifest == null ? Optional.empty() : manifest.part(file.name());
        if (part.isPresent()) {
            return plugins.format(part.get().layout().format());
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
        Set<String> names = files.stream().map(Storage.Entry::name).collect(Collectors.toSet());
        return manifest == null
                ? List.of()
                : manifest.files().stream()
                        .filter(part -> names.contains(part.name()))
                        .toList();
    }

    /** Whether any file may hold a row. */
    public boolean holdsRows() {
        Set<String> empty = parts().stream()
                .filter(part -> part.measured() && part.rows() == 0)
                .map(Manifest.Part::name)
                .collect(toSet());
        return files.stream().anyMatch(file -> file.folder() || (file.size() > 0 && !empty.contains(file.name())));
    }

    /**
     * Fails if a file that the manifest lists is gone or has another size, unless the user has waived that. The result no
     * longer lists such files.
     */
    public Folder checked(FolderChecks checks) {
        if (manifest == null) {
            return this;
        }
        Map<String, Storage.Entry> byName = files.stream().collect(toMap(Storage.Entry::name, file -> file));
        List<Manifest.Part> kept = new ArrayList<>();
        for (Manifest.Part part : manifest.files()) {
            Storage.Entry file = byName.get(part.name());
            if (file == null && part.rows() > 0 && !checks.waives(FolderChecks.Waiver.REMOVED)) {
                throw new XferException(
                        XferException.Category.DAMAGED,
                        Storage.child(path, part.name())
                                + " is in the folder's manifest, but is missing. Copy it again or, if it was removed on purpose, pass --ignore-missing.",
                        null);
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
                path,
                files.stream().filter(file -> !names.contains(file.name())).toList(),
                manifest);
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
        return Optional.ofNullable(
                        format(plugins, storage, first.get(), manifest).schema(storage, first.get()))
                .map(FileFormat.Schema::columns);
    }

    public boolean hasSqoopTypes(Plugins plugins, Storage storage) throws IOException {
        Optional<Storage.Entry> first = firstData();
        if (first.isEmpty() || parts().stream().anyMatch(part -> part.layout().sqoopTypes())) {
            return first.isPresent();
        }
        return format(plugins, storage, first.get(), manifest).hasSqoopTypes(storage, first.get());
    }
}
