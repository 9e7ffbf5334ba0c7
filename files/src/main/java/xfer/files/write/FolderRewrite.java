package xfer.files.write;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import xfer.api.file.Arrangement;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Folders;
import xfer.api.pipeline.Published;
import xfer.api.pipeline.Sink;
import xfer.files.commit.Folder;
import xfer.files.commit.Target;

/** A locked folder that a merge writes. */
public record FolderRewrite(Context context, Target target) implements Folders.Rewrite {
    @Override
    public String path() {
        return target.path();
    }

    @Override
    public String scratch() {
        return Attempt.drafts(target.staging());
    }

    @Override
    public Sink<Published> whole(Arrangement arrangement) {
        return new RewriteSink(context, target, arrangement, PartFiles.MERGED, 0, written -> {
            target.commit(written);
            return Published.of(written.files());
        });
    }

    @Override
    public Sink<Published> replacing(Set<String> paths, Arrangement arrangement) throws IOException {
        Folder folder = Folder.tree(target.view(), path()).checked(context.checks());
        return RewriteSink.replacing(
                context, target, folder, paths, arrangement, PartFiles.MERGED, List.of(), UnaryOperator.identity());
    }

    @Override
    public void close() {
        target.close();
    }
}
