package xfer.api.pipeline;

import xfer.api.Notes;
import xfer.api.Run;
import xfer.api.file.FileFormat;
import xfer.api.file.FolderChecks;
import xfer.api.file.Layout;
import xfer.api.file.Storage;

/** What the engine lends a source or a sink. */
public record Context(Plugins plugins, Storage storage, Run run, FolderChecks checks, Mode mode) {
    /** What becomes of a sink's work. */
    public enum Mode {
        /** There is none, and nothing changes. */
        DRY_RUN,
        /** It is committed or undone. */
        ONCE,
        /** If it is not committed, it is kept for a later run. */
        RESUMABLE
    }

    public Context in(Mode other) {
        return new Context(plugins, storage, run, checks, other);
    }

    public boolean dryRun() {
        return mode == Mode.DRY_RUN;
    }

    public Notes notes() {
        return run.notes();
    }

    public FileFormat format(Layout layout) {
        return plugins.format(layout);
    }
}
