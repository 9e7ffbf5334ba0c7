package xfer.warehouses.iceberg.write;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import xfer.api.file.Storage;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Demand;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.Published;
import xfer.api.pipeline.Scan;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.Source;
import xfer.api.pipeline.WritePlan;
import xfer.warehouses.iceberg.read.StoredFile;

/** Rows that wait in a scratch folder for the commit that revises a table with them. They are never published as they are. */
public final class ScratchSink implements Sink<Published> {
    private final Sink<Published> owner;
    private final Storage storage;
    private final Function<Scan, TablePlan> planner;
    private @Nullable TablePlan plan;
    private List<StoredFile> files = List.of();

    /** The function says how the rows are stored. */
    public ScratchSink(Sink<Published> owner, Storage storage, Function<Scan, TablePlan> planner) {
        this.owner = owner;
        this.storage = storage;
        this.planner = planner;
    }

    @Override
    public String name() {
        return owner.name();
    }

    @Override
    public Demand demand(Source source) throws IOException, SQLException {
        return owner.demand(source);
    }

    @Override
    public WritePlan begin(Scan scan) throws IOException {
        plan = planner.apply(scan);
        storage.makeFolders(plan.staging());
        return plan;
    }

    @Override
    public Published commit(List<Fragment> written, Checkpoint reached) throws IOException {
        storage.sync(requireNonNull(plan).staging());
        files = Fragment.all(WrittenFile.class, written).stream()
                .map(plan::stored)
                .toList();
        return new Published(0, 0);
    }

    public List<StoredFile> files() {
        return files;
    }
}
