package xfer.warehouses.iceberg.write;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import xfer.api.data.Batch;
import xfer.api.file.Storage;
import xfer.api.pipeline.Attempt;
import xfer.files.storage.MeasuredOutput;
import xfer.files.write.Filing;
import xfer.formats.parquet.TableFileWriter;

/** One data file, while it is written. */
final class DataFileWriter implements Filing.OpenFile {
    private final TablePlan plan;
    private final Attempt attempt;
    private final String partition;
    private final String name;
    private final MeasuredOutput out;
    private final TableFileWriter writer;
    private long rows;

    DataFileWriter(TablePlan plan, Attempt attempt, String partition, String name, long memory) throws IOException {
        this.plan = plan;
        this.attempt = attempt;
        this.partition = partition;
        this.name = name;
        this.out = new MeasuredOutput(attempt.storage().create(Storage.child(plan.staging(), name)), null);
        try {
            this.writer = new TableFileWriter(
                    out,
                    plan.fields(),
                    plan.columns(),
                    requireNonNull(plan.layout().codec()),
                    memory);
        } catch (IOException | RuntimeException e) {
            out.giveUp();
            throw e;
        }
    }

    @Override
    public void accept(Batch batch) throws IOException {
        rows += batch.rows;
        writer.accept(batch);
    }

    @Override
    public long size() {
        return out.size();
    }

    @Override
    public List<WrittenFile> finish() throws IOException {
        writer.finish();
        out.close();
        if (attempt.id() != Attempt.LOCAL) { // its process ends before the commit, which could not wait for the upload
            attempt.storage().sync(Storage.child(plan.staging(), name));
        }
        return List.of(new WrittenFile(name, out.size(), rows, partition, writer.groupOffsets(), writer.summaries()));
    }

    @Override
    public void close() throws IOException {
        out.giveUp();
    }
}
