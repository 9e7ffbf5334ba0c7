package xfer.files.write;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.SinkWriter;
import xfer.files.partitions.Partitions;
import xfer.values.text.Lists;

/**
 * The writers of one sink's tasks in this process. They leave their scattered rows to the commit, so that each partition gets one file for them all.
 * A split that is to outlast the run writes its own.
 */
public final class FileWriters {
    private final Context.Mode mode;

    /** These are not closed, since their scratch files are removed with the sink's scratch folder. */
    private final List<WaitingRows> waiting = Collections.synchronizedList(new ArrayList<>());

    private final ConcurrentMap<String, Long> counts = new ConcurrentHashMap<>();

    public FileWriters(Context.Mode mode) {
        this.mode = mode;
    }

    public SinkWriter open(Filing plan, Attempt attempt, int part) throws IOException {
        return mode == Context.Mode.RESUMABLE
                ? plan.open(attempt, part)
                : open(plan, attempt, part, (rows, ofTask) -> {
                    waiting.add(rows);
                    return List.of();
                });
    }

    static SinkWriter open(Filing plan, Attempt attempt, int part, PartitionWriter.Rest rest) throws IOException {
        Optional<Partitions> partitions = plan.partitions();
        if (partitions.isPresent()) {
            return new PartitionWriter(plan, partitions.get(), attempt, part, rest);
        }
        FileSeries files = new FileSeries(plan, attempt, attempt.memory(), new HashMap<>());
        files.moveTo("", part, 0);
        return files;
    }

    /** Whether rows are left for the commit to write. */
    public boolean waiting() {
        return !waiting.isEmpty();
    }

    /** Writes the rows that were left, and returns their files after the tasks' own. */
    public List<Fragment> finish(List<Fragment> written) {
        return Lists.concat(written, WaitingRows.write(waiting, counts));
    }

    /** Like {@link SinkWriter#counts}, for the rows that were left. */
    public Map<String, Long> counts() {
        return counts;
    }
}
