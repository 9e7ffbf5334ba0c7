package xfer.engine.operations;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import xfer.api.file.FolderChecks;
import xfer.engine.pipeline.Engine;

/** Prints what a folder holds, and so many of its records. */
public record Inspect(List<String> paths, int records, FolderChecks checks) implements Operation {
    @Override
    public Report run(Engine engine, PrintWriter out) throws IOException {
        engine.plugins().folders().inspect(engine.context(checks), paths, records, out);
        return new Report.Printed();
    }
}
