package xfer.files;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import xfer.api.file.ReadOptions;
import xfer.api.file.Storage;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.FileSource;
import xfer.api.pipeline.Folders;
import xfer.api.pipeline.Rejects;
import xfer.api.pipeline.RevisableSink;
import xfer.api.pipeline.WriteMode;
import xfer.files.commit.Manifests;
import xfer.files.commit.Target;
import xfer.files.read.FolderSource;
import xfer.files.read.Inspector;
import xfer.files.read.RejectFolder;
import xfer.files.write.FolderCompaction;
import xfer.files.write.FolderRewrite;
import xfer.files.write.FolderSink;

/** Folders on a file system, or in an object store. */
public final class FileSystemFolders implements Folders {
    @Override
    public FileSource source(Context context, String namedBy, List<String> paths, ReadOptions options)
            throws IOException {
        return FolderSource.of(context, namedBy, paths, options);
    }

    @Override
    public RevisableSink sink(Context context, Destination destination, Reviser reviser) throws IOException {
        return new FolderSink(context, destination, reviser);
    }

    @Override
    public Rewrite rewrite(Context context, String path, WriteMode mode) throws IOException {
        return new FolderRewrite(context, Target.open(context, context.storage().resolve(path), mode));
    }

    @Override
    public Compaction compaction(Context context, String path, long maxFileBytes) throws IOException {
        return new FolderCompaction(context, context.storage().resolve(path), maxFileBytes);
    }

    @Override
    public Rejects rejects(Context context, String path, long limit, String table) throws IOException {
        return new RejectFolder(
                context, context.storage().resolve(path), limit, ReadOptions.of(context.checks()), table);
    }

    @Override
    public Checkpoint checkpoint(Storage storage, String path) throws IOException {
        return Manifests.checkpoint(storage, storage.resolve(path));
    }

    @Override
    public boolean described(Storage storage, String path) throws IOException {
        return Manifests.exists(storage, path);
    }

    @Override
    public void inspect(Context context, List<String> paths, int records, PrintWriter out) throws IOException {
        FolderSource source = FolderSource.of(context, "the path", paths, ReadOptions.of(context.checks()));
        out.println("Path:    " + source.name());
        new Inspector(context, out).run(source, records);
    }
}
