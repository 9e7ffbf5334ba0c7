package xfer.api.pipeline;

import xfer.api.Run;
import xfer.api.file.FolderChecks;
import xfer.api.file.Storage;

/** What the engine lends a source or a sink. In a dry run they change nothing. */
public record Context(Plugins plugins, Storage storage, Run run, FolderChecks checks, boolean dryRun) {
    public Context planning(boolean only) {
        return new Context(plugins, storage, run, checks, only);
    }
}
