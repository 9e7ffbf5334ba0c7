package xfer.core.plan;

import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import xfer.core.Closeables;
import xfer.core.Plugins;
import xfer.core.data.Batch;
import xfer.core.file.BatchWriter;
import xfer.core.file.Manifest;
import xfer.core.file.PartFile;
import xfer.core.file.Storage;

/** Deals rows out to some files, so that each gets about as many. */
final class Dealer implements BatchWriter {
    /** The first rows go out one by one, and later ones in runs that grow with their number, up to whole batches. */
    private static final int RUNS_PER_FILE = 4;

    private final Closeables<PartFile> files = new Closeables<>();
    private final long[] rows;
    private long total;

    Dealer(Plugins plugins, Storage storage, List<String> paths, Plan.Transfer transfer, long memory)
            throws IOException {
        this.rows = new long[paths.size()];
        try {
            for (String path : paths) {
                files.add(new PartFile(
                        plugins, storage, path, transfer.written(), transfer.layout(), memory / paths.size()));
            }
        } catch (IOException | RuntimeException e) {
            files.close();
            throw e;
        }
    }

    @Override
    public void accept(Batch batch) throws IOException {
        total += batch.rows;
        int length =
                (int) Math.min(batch.rows, rows.length == 1 ? total : Math.max(1, total / RUNS_PER_FILE / rows.length));
        for (int from = 0; from < batch.rows; from += length) {
            int emptiest = 0;
            for (int file = 1; file < rows.length; file++) {
                emptiest = rows[file] < rows[emptiest] ? file : emptiest;
            }
            Batch dealt = length == batch.rows ? batch : batch.slice(from, Math.min(batch.rows, from + length));
            rows[emptiest] += dealt.rows;
            files.all().get(emptiest).accept(dealt);
        }
    }

    @Override
    public void finish() throws IOException {
        for (PartFile file : files.all()) {
            file.finish();
        }
    }

    List<Manifest.Part> parts() {
        return files.all().stream().map(PartFile::part).toList();
    }

    @Override
    public Map<String, Long> counts() {
        return files.all().stream()
                .flatMap(file -> file.counts().entrySet().stream())
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum));
    }

    @Override
    public void close() throws IOException {
        files.close();
    }
}
