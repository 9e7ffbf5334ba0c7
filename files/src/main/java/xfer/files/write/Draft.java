package xfer.files.write;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import xfer.api.data.TableSchema;
import xfer.api.file.Manifest;
import xfer.api.file.Storage;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Demand;
import xfer.api.pipeline.FileScan;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.Published;
import xfer.api.pipeline.Scan;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.Source;
import xfer.api.pipeline.WritePlan;
import xfer.values.text.Json;

/** Rows that wait in a scratch folder for the commit that revises a folder with them. They are never published as they are. */
final class Draft implements Sink<Published> {
    /** Says how the folder would store a scan's rows. */
    @FunctionalInterface
    interface Planner {
        PartFiles plan(Scan scan) throws IOException, SQLException;
    }

    private final Context context;
    private final Sink<Published> owner;
    private final String path;
    private final Planner planner;
    private @Nullable PartFiles plan;
    private @Nullable Manifest written;

    Draft(Context context, Sink<Published> owner, String path, Planner planner) {
        this.context = context;
        this.owner = owner;
        this.path = path;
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
    public WritePlan begin(Scan scan) throws IOException, SQLException {
        context.storage().makeFolders(Storage.child(path, Manifest.FOLDER));
        plan = planner.plan(scan).drafted(path);
        return plan;
    }

    @Override
    public Published commit(List<Fragment> fragments, Checkpoint reached) throws IOException {
        context.storage().sync(path);
        TableSchema schema = new TableSchema(path, "", requireNonNull(plan).columns(), List.of());
        written = Manifest.of(schema, PartFile.parts(fragments), null);
        context.storage().writeText(Storage.child(path, Manifest.PATH), Json.line(written));
        return Published.of(written.files());
    }

    long rows() {
        return requireNonNull(written).rows();
    }

    /** Empty if there is no draft, or if it has no rows. */
    static Optional<FileScan> rowsOf(@Nullable Draft draft) throws IOException {
        return draft == null || draft.rows() == 0 ? Optional.empty() : Optional.of(draft.scan());
    }

    FileScan scan() throws IOException {
        PartFiles files = requireNonNull(plan);
        return OlderFiles.scan(context, path, files.columns(), files.layout());
    }
}
