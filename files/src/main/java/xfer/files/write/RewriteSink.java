package xfer.files.write;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.api.data.TableSchema;
import xfer.api.file.Layout;
import xfer.api.file.Manifest;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Demand;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.Plugins;
import xfer.api.pipeline.Published;
import xfer.api.pipeline.Scan;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.Source;
import xfer.api.pipeline.WritePlan;
import xfer.files.commit.Target;

/** A folder for rows that keep the layout in which they are stored, as those of a merge do. */
public final class RewriteSink implements Sink<Published> {
    /** Commits the staged files. */
    @FunctionalInterface
    public interface Publisher {
        void publish(Manifest manifest) throws IOException;
    }

    private final Plugins plugins;
    private final Target target;
    private final Publisher publisher;
    private @Nullable TableSchema schema;

    public RewriteSink(Plugins plugins, Target target, Publisher publisher) {
        this.plugins = plugins;
        this.target = target;
        this.publisher = publisher;
    }

    @Override
    public String name() {
        return target.path();
    }

    @Override
    public Demand demand(Source source) {
        return new Demand.Stored(Layout.of("text", null, "UTC", false), this);
    }

    @Override
    public WritePlan begin(Scan scan) {
        schema = scan.schema();
        Layout layout = scan.layouts().get(0);
        return new PartFiles(
                schema.columns(),
                layout,
                target.path(),
                target.staging(),
                "part-r-",
                0,
                plugins.format(layout.format()).suffix(layout));
    }

    @Override
    public Published commit(List<Fragment> written, Checkpoint reached) throws IOException {
        List<Manifest.Part> parts = PartFile.parts(written);
        publisher.publish(Manifest.of(requireNonNull(schema), parts, reached.mark()));
        return Published.of(parts);
    }

    @Override
    public void close() {
        target.close();
    }
}
