package xfer.files;

import java.io.IOException;
import java.io.PrintWriter;
import xfer.api.file.ReadOptions;
import xfer.api.file.Storage;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.FileSource;
import xfer.api.pipeline.Folders;
import xfer.api.pipeline.Published;
import xfer.api.pipeline.Rejects;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.WriteMode;
import xfer.files.commit.Manifests;
import xfer.files.commit.Target;
import xfer.files.read.FolderSource;
import xfer.files.read.Inspector;
import xfer.files.read.RejectFolder;
import xfer.files.write.FolderSink;
import xfer.files.write.RewriteSink;

/** Folders on a file system whose renames are atomic. */
public final class FileSystemFolders implements Folders {
    @Override
    public FileSource source(Context context, String namedBy, String path, ReadOptions options) throws IOException {
        return new FolderSource(context, namedBy, path, options);
    }

    @Override
    public Sink<Published> sink(Context context, Destination destination) throws IOException {
        return new FolderSink(context, destination);
    }

    @Override
    public Sink<Published> rewrite(Context context, String path, WriteMode mode) throws IOException {
        Target target = Target.open(context.storage(), context.storage().resolve(path), mode, context.run());
        return new RewriteSink(context.plugins(), target, target::commit);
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
    public void inspect(Context context, String path, int records, PrintWriter out) throws IOException {
        new Inspector(context, out).run(path, records);
    }
}
