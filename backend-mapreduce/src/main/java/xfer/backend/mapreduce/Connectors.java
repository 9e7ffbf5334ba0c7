package xfer.backend.mapreduce;

import java.io.BufferedInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import xfer.api.XferException;
import xfer.api.file.Storage;
import xfer.files.partitions.PartitionPaths;
import xfer.files.storage.LocalStorage;
import xfer.files.storage.ObjectStorage;
import xfer.files.storage.Trees;
import xfer.values.process.Threads;
import xfer.values.text.Failures;

/** Object stores that Hadoop's connectors reach, such as gs: and abfs:. Staged files are hidden objects, which the commit renames. */
final class Connectors extends ObjectStorage {

    /** A connector makes a call for each read at a position, so such reads are gathered. */
    private static final int READ_BYTES = 16 << 20;

    private final ClusterFiles files;

    Connectors(ClusterFiles files) {
        this.files = files;
    }

    @Override
    public String resolve(String path) throws IOException {
        try {
            return files.resolve(path);
        } catch (IOException | RuntimeException | NoClassDefFoundError e) {
            if (e instanceof UnsupportedFileSystemException || e.getCause() instanceof ClassNotFoundException) {
                throw XferException.failed(
                        "Hadoop's connector for " + LocalStorage.scheme(path).orElseThrow()
                                + ": is missing, or a jar that it needs: " + Failures.reason(e)
                                + " Name its jars with -libjars, or in HADOOP_CLASSPATH.",
                        e);
            }
            throw e;
        }
    }

    @Override
    public Optional<Entry> find(String path) throws IOException {
        return files.find(path).map(Connectors::comparable);
    }

    /** A listing and a look at one object may give its time with different precision. */
    private static Entry comparable(Entry entry) {
        return new Entry(entry.path(), entry.folder(), entry.size(), entry.folder() ? 0 : entry.modified() / 1000);
    }

    @Override
    public Optional<Entry> object(String path) throws IOException {
        return find(path).filter(found -> !found.folder());
    }

    @Override
    public List<Entry> list(String folder) throws IOException {
        try {
            return files.list(folder).stream().map(Connectors::comparable).toList();
        } catch (FileNotFoundException none) {
            return List.of();
        }
    }

    @Override
    public List<Entry> objects(String folder) throws IOException {
        List<Entry> objects = new ArrayList<>();
        RemoteIterator<LocatedFileStatus> all;
        try {
            all = files.system(folder).listFiles(new Path(folder), true);
        } catch (FileNotFoundException none) {
            return objects;
        }
        int depth = Storage.child(new Path(folder).toUri().getPath(), "").length();
        while (all.hasNext()) {
            FileStatus file = all.next();
            String path = file.getPath().toUri().getPath();
            if (path.length() > depth) {
                objects.add(comparable(ClusterFiles.entry(Storage.child(folder, path.substring(depth)), file)));
            }
        }
        return objects;
    }

    @Override
    public OutputStream create(String path) throws IOException {
        return files.system(path).create(new Path(path));
    }

    /** Some stores show a file as soon as it is opened. So the text is written aside, and renamed, which replaces nothing. */
    @Override
    public boolean claim(String path, String text) throws IOException {
        Path draft = new Path(
                Storage.child(Storage.parent(path), Storage.parent(path).endsWith(WORK) ? "" : "work"),
                "draft-" + UUID.randomUUID());
        FileSystem system = files.system(path);
        if (object(path).isEmpty()) {
            writeText(draft.toString(), text);
            try {
                system.rename(draft, new Path(path));
            } catch (org.apache.hadoop.fs.FileAlreadyExistsException | FileNotFoundException anotherWasFirst) {
                // the text that is there decides
            } finally {
                system.delete(draft, false);
            }
        }
        try {
            return readText(path).equals(text);
        } catch (FileNotFoundException anothersHasGone) {
            return false;
        }
    }

    @Override
    public InputStream open(String path) throws IOException {
        return files.open(path);
    }

    @Override
    protected Input openObject(String path) throws IOException {
        Input input = files.openAnywhere(path);
        return new Input() {
            @Override
            public InputStream from(long position) {
                return input.from(position);
            }

            @Override
            public InputStream from(long position, long length, int streams) {
                return new BufferedInputStream(
                        from(position), (int) Math.max(1, Math.min(length, READ_BYTES / streams)));
            }

            @Override
            public void close() throws IOException {
                input.close();
            }
        };
    }

    @Override
    public void rename(String from, String to) throws IOException {
        FileSystem system = files.system(from);
        system.delete(new Path(to), false);
        system.mkdirs(new Path(to).getParent());
        if (!system.rename(new Path(from), new Path(to))) {
            throw new IOException("cannot rename " + from + " to " + to);
        }
    }

    @Override
    public void publish(Entry staged, String path) throws IOException {
        rename(staged.path(), path);
    }

    @Override
    public void sync(String folder) {}

    /** A connector leaves folders behind. Those of runs and of partitions go too, once they are empty. */
    @Override
    public void deleteAll(List<Entry> objects) throws IOException {
        Threads.each(
                "xfer-delete",
                Threads.WAITING,
                objects,
                object -> files.system(object.path()).delete(new Path(object.path()), false));
        for (String folder : Trees.parents(objects.stream().map(Entry::path).toList())) {
            if (folder.contains("/" + WORK) || PartitionPaths.isPartition(Storage.name(folder))) {
                files.deleteIfEmpty(folder);
            }
        }
    }
}
