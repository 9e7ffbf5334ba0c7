package xfer.engine.load;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Origin;
import xfer.api.pipeline.Rejects;
import xfer.engine.schemas.Placement;
import xfer.values.text.Failures;

/** Where bad records are set aside, and how many of a table's at most. */
public record Rejecting(String folder, long limit) {
    /** The folder for one table's, which is one of its own if the run has several. */
    public String folder(String table, boolean several) {
        return several ? Placement.folder(folder, table) : folder;
    }

    /** Rejects whose folder is locked only once a record is refused, since a run may have thousands of tables. */
    public static Rejects lazily(Callable<Rejects> opener) {
        return new Rejects() {
            private @Nullable Rejects open;

            @Override
            public synchronized void add(Origin origin, Origin.Bad bad) throws IOException {
                try {
                    open = open != null ? open : opener.call();
                } catch (Exception e) {
                    throw Failures.of(e);
                }
                open.add(origin, bad);
            }

            @Override
            public synchronized Optional<String> commit() throws IOException {
                return requireNonNullElse(open, NONE).commit();
            }

            @Override
            public synchronized void close() throws IOException {
                requireNonNullElse(open, NONE).close();
            }
        };
    }
}
