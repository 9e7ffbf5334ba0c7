package xfer.backend.mapreduce;

import java.io.BufferedOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import xfer.api.XferException;
import xfer.api.file.Storage;
import xfer.files.storage.LocalStorage;
import xfer.values.process.PositionedStream;

/** Hadoop's file systems, such as HDFS. */
record ClusterFiles(Configuration configuration) implements Storage {
    FileSystem system(String path) throws IOException {
        return new Path(path).getFileSystem(configuration);
    }

    @Override
    public String resolve(String path) throws IOException {
        Path wanted = LocalStorage.scheme(path).isPresent() ? new Path(path) : new Path(null, null, path);
        return wanted.getFileSystem(configuration).makeQualified(wanted).toString();
    }

    @Override
    public List<String> precious(String near) throws IOException {
        return List.of(system(near).getHomeDirectory().toString());
    }

    @Override
    public Optional<Entry> find(String path) throws IOException {
        try {
            return Optional.of(entry(path, system(path).getFileStatus(new Path(path))));
        } catch (FileNotFoundException e) {
            return Optional.empty();
        }
    }

    static Entry entry(String path, FileStatus status) {
        return new Entry(path, status.isDirectory(), status.getLen(), status.getModificationTime());
    }

    @Override
    public List<Entry> list(String folder) throws IOException {
        return Stream.of(system(folder).listStatus(new Path(folder)))
                .map(status -> entry(Storage.child(folder, status.getPath().getName()), status))
                .sorted(Comparator.comparing(Entry::name))
                .toList();
    }

    @Override
    public boolean makeFolderLike(String path, String model) throws IOException {
        FileSystem system = system(path);
        Path made = new Path(path);
        FileStatus wanted = system.getFileStatus(new Path(model));
        makeFolders(path);
        FileStatus status = system.getFileStatus(made);
        if (status.hasAcl()) {
            system.removeAcl(made);
        }
        if (wanted.hasAcl()) {
            system.modifyAclEntries(made, system.getAclStatus(new Path(model)).getEntries());
        }
        system.setPermission(made, wanted.getPermission());
        try {
            if (!status.getOwner().equals(wanted.getOwner())
                    || !status.getGroup().equals(wanted.getGroup())) {
                system.setOwner(made, wanted.getOwner(), wanted.getGroup());
            }
            return true;
        } catch (org.apache.hadoop.security.AccessControlException notTheSuperuser) {
            return false;
        }
    }

    @Override
    public void makeFolders(String path) throws IOException {
        if (!system(path).mkdirs(new Path(path))) {
            throw new IOException("cannot make " + path);
        }
    }

    @Override
    public OutputStream create(String path) throws IOException {
        FSDataOutputStream stream = system(path).create(new Path(path));
        return new BufferedOutputStream(stream) {
            private boolean closed;

            @Override
            public void close() throws IOException {
                if (!closed) {
                    closed = true;
                    try (stream) {
                        flush();
                        stream.hsync();
                    }
                }
            }
        };
    }

    @Override
    public OutputStream createScratch(String path) throws IOException {
        return system(path).create(new Path(path));
    }

    @Override
    public InputStream open(String path) throws IOException {
        return system(path).open(new Path(path));
    }

    @Override
    public Input openAnywhere(String path) throws IOException {
        FSDataInputStream file = system(path).open(new Path(path));
        return new Input() {
            @Override
            public InputStream from(long position) {
                return new PositionedStream(file::read, position);
            }

            @Override
            public void close() throws IOException {
                file.close();
            }
        };
    }

    /** The plain rename would move a folder into one that exists, and reports failure by its result alone. */
    @Override
    public void rename(String from, String to) throws IOException {
        if (system(from) instanceof DistributedFileSystem hdfs) {
            hdfs.rename(new Path(from), new Path(to), Options.Rename.OVERWRITE);
        } else {
            FileContext.getFileContext(new Path(from).toUri(), configuration)
                    .rename(new Path(from), new Path(to), Options.Rename.OVERWRITE);
        }
    }

    /** There is nothing to sync, since the name node logs each change before it answers. */
    @Override
    public void sync(String folder) {}

    @Override
    public void delete(String path) throws IOException {
        system(path).delete(new Path(path), true);
    }

    @Override
    public void deleteIfEmpty(String folder) throws IOException {
        if (exists(folder) && list(folder).isEmpty()) {
            system(folder).delete(new Path(folder), false);
        }
    }

    @Override
    public Lock lock(String folder, Function<String, XferException> busy) throws IOException {
        return HeartbeatLock.acquire(system(folder), new Path(folder), busy);
    }
}
