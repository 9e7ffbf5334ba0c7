package xfer.files.write;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentMap;
import xfer.api.data.Batch;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Fragment;
import xfer.values.process.Threads;
import xfer.values.rows.Spill;
import xfer.values.text.Lists;

/**
 * A part's rows that wait for the files of their partitions.
 *
 * @param folders of the partitions, by their numbers in the spill
 * @param written how many files the part has in each folder already
 */
record WaitingRows(Filing plan, Attempt attempt, int part, List<String> folders, Map<String, Long> written, Spill spill)
        implements Closeable {
    /** A small file's time goes to waiting for the disk, so more threads write than there are tasks. */
    private static final int THREADS_PER_PART = 2;

    private record Share(WaitingRows rows, int partition) {}

    /** Writes each partition's rows of all these parts to one series of files, which is named for the last part that has any. */
    static List<Fragment.File> write(List<WaitingRows> parts, ConcurrentMap<String, Long> counts) {
        Map<String, List<Share>> partitions = new TreeMap<>();
        for (WaitingRows rows : parts.stream()
                .sorted(Comparator.comparingInt(WaitingRows::part))
                .toList()) {
            for (int partition = 0; partition < rows.folders.size(); partition++) {
                if (rows.spill.holds(partition)) {
                    partitions
                            .computeIfAbsent(rows.folders.get(partition), first -> new ArrayList<>())
                            .add(new Share(rows, partition));
                }
            }
        }
        if (partitions.isEmpty()) {
            return List.of();
        }
        Queue<Map.Entry<String, List<Share>>> queue = new ConcurrentLinkedQueue<>(partitions.entrySet());
        int threads = Math.min(partitions.size(), THREADS_PER_PART * Math.min(parts.size(), 4));
        WaitingRows any = parts.get(0);
        return Threads.map("xfer-partition", threads, Lists.indexes(threads), thread -> any.work(queue, counts))
                .stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparing(Fragment.File::path))
                .toList();
    }

    private List<Fragment.File> work(Queue<Map.Entry<String, List<Share>>> queue, Map<String, Long> counts)
            throws IOException {
        Batch batch = new Batch(plan.fileColumns().size());
        try (FileSeries files = new FileSeries(plan, attempt, attempt.memory() / THREADS_PER_PART, counts)) {
            for (Map.Entry<String, List<Share>> next = queue.poll(); next != null; next = queue.poll()) {
                WaitingRows last =
                        next.getValue().get(next.getValue().size() - 1).rows();
                files.moveTo(
                        next.getKey(),
                        last.part,
                        last.written.getOrDefault(next.getKey(), 0L).intValue());
                for (Share share : next.getValue()) {
                    share.rows().spill.read(share.partition(), batch, files);
                    attempt.run().check();
                }
                batch.drain(files);
            }
            return files.finish();
        } finally {
            queue.clear(); // so that after a failure the other threads stop too
        }
    }

    @Override
    public void close() throws IOException {
        spill.close();
    }
}
