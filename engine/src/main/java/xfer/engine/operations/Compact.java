package xfer.engine.operations;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import xfer.api.Run;
import xfer.api.file.FolderChecks;
import xfer.api.pipeline.Folders;
import xfer.api.pipeline.Published;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Pipeline;
import xfer.engine.pipeline.ReadTransaction;
import xfer.engine.pipeline.Retries;

/**
 * A folder's small files, into larger ones in the same folder.
 *
 * @param maxFileBytes 0 for the usual limit
 */
public record Compact(String path, long maxFileBytes, FolderChecks checks, int mappers) implements Operation {
    @Override
    public Report run(Engine engine, PrintWriter out) {
        return Retries.run(engine, Retries.Commits.AT_THE_END, this::attempt);
    }

    private Report attempt(Engine engine) throws IOException {
        try (Run.Registration busy = engine.run().busy();
                Folders.Compaction folder = engine.folders().compaction(engine.context(checks), path, maxFileBytes)) {
            if (folder.small().isEmpty()) {
                return new Report.Compacted(engine.backends().local().name(), folder.name(), 0, new Published(0, 0));
            }
            Pipeline.Result<Published> result = new Pipeline<Published>(
                            engine, ReadTransaction.ofFolders(mappers), "compact")
                    .join(folder.scan(), folder)
                    .run();
            return new Report.Compacted(
                    result.backend(),
                    folder.name(),
                    folder.small().size(),
                    result.single().receipt());
        }
    }

    @Override
    public List<String> paths() {
        return List.of(path);
    }
}
