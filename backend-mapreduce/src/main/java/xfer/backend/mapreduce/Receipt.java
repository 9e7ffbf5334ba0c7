package xfer.backend.mapreduce;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import xfer.api.Tagged;
import xfer.api.XferException;
import xfer.api.file.Storage;
import xfer.engine.pipeline.Failure;
import xfer.engine.pipeline.Task;
import xfer.values.text.Json;

/** What an attempt leaves in the run's folder as it ends. */
public sealed interface Receipt extends Tagged {
    String SUFFIX = ".receipt";

    /** The attempt's id is unique among all attempts, of every application master. */
    record Done(int task, long attempt, List<Task.Result> results) implements Receipt {}

    record Failed(Failure failure) implements Receipt {
        /** Whether the failure may pass, so that another attempt could succeed. */
        boolean passing() {
            return failure.category() == XferException.Category.OUTAGE
                    || failure.category() == XferException.Category.LOST_CONNECTION;
        }
    }

    /** Reads the receipts whose names are not in {@code seen}, and adds their names to it. */
    static List<Receipt> read(Storage storage, String folder, Set<String> seen) throws IOException {
        List<Receipt> receipts = new ArrayList<>();
        for (Storage.Entry file : storage.list(folder)) {
            if (file.name().endsWith(SUFFIX) && seen.add(file.name())) {
                receipts.add(Json.read(Receipt.class, storage.readText(file.path())));
            }
        }
        return receipts;
    }
}
