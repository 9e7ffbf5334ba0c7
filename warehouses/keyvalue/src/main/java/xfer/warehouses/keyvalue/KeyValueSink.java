package xfer.warehouses.keyvalue;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.file.Layout;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Demand;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.Published;
import xfer.api.pipeline.Scan;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.Source;
import xfer.api.pipeline.WarehouseOptions;
import xfer.api.pipeline.WritePlan;

/** A table of a store that has no transactions. Rows are in it as soon as a task writes them, and writing them again changes nothing. */
public abstract class KeyValueSink implements Sink<Published> {
    private static final Layout LAYOUT = Layout.of("text", null, "UTC", false);

    private final WarehouseOptions options;
    private final Context context;
    private final String name;
    private final Setup setup;
    private String origin = "";
    private boolean unfinished;

    /**
     * What only the store knows.
     *
     * @param exists whether the table is there, and can take the rows
     */
    public record Setup(String product, boolean exists, Set<KeyedCells.Option> cells, Group group) {}

    /** A run's sinks. They all write to one table, so their keys are compared once the last source is known. */
    public static final class Group {
        private final List<KeyedCells.Keys> keys = new ArrayList<>();
        private int sinks;
    }

    /** What tasks need in order to write a store's cells. */
    public interface Writes extends WritePlan {
        KeyedCells.Encoding encoding();

        @Override
        default List<Column> columns() {
            return encoding().columns();
        }

        @Override
        default Layout layout() {
            return encoding().layout();
        }
    }

    protected KeyValueSink(WarehouseOptions options, Context context, Setup setup) {
        this.options = options;
        this.context = context;
        this.setup = setup;
        this.name = setup.product() + " table " + options.required(flag("table"));
        if (!setup.exists() && !options.has(flag("create-table"))) {
            throw XferException.failed(name + " does not exist"
                    + options.get("--column-family")
                            .map(family -> ", or has no column family " + family)
                            .orElse("") + ". Pass " + flag("create-table") + ".");
        }
        setup.group().sinks++;
    }

    private String flag(String ending) {
        return "--" + options.warehouse() + "-" + ending;
    }

    /** Makes whatever is missing of the table. */
    protected abstract void create() throws IOException;

    protected abstract Writes writes(KeyedCells.Encoding encoding);

    /** What is left to do once all tasks have ended. */
    protected void publish() throws IOException {}

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final Demand demand(Source source) {
        return new Demand.Stored(LAYOUT, this);
    }

    @Override
    public final WritePlan begin(Scan scan) throws IOException, SQLException {
        Layout layout = LAYOUT.in(scan.zone());
        KeyedCells.Keys keys = KeyedCells.keys(scan, layout, flag("row-key"), options.list(flag("row-key")));
        if (!keys.unique()) {
            KeyedCells.requireUnique(List.of(keys), "Add columns to " + flag("row-key") + ".");
        }
        Group group = setup.group();
        group.keys.add(keys);
        if (group.keys.size() == group.sinks && group.sinks > 1) {
            KeyedCells.requireUnique(group.keys, "Give each source a table of its own.");
        }
        if (!setup.exists() && !context.dryRun() && group.keys.size() == 1) {
            create();
        }
        origin = scan.schema().origin();
        unfinished = true;
        // A new table has no older values to delete.
        return writes(new KeyedCells.Encoding(
                scan.schema().columns(),
                keys.indexes(),
                setup.cells().stream()
                        .filter(option -> setup.exists() || option != KeyedCells.Option.DELETE_NULLS)
                        .collect(toSet()),
                layout));
    }

    @Override
    public final Published commit(List<Fragment> written, Checkpoint reached) throws IOException {
        Group group = setup.group();
        if (group.keys.size() > 1 && group.keys.size() < group.sinks) {
            context.notes()
                    .add("A source was left out, so the row keys of " + origin
                            + " were not compared with the others'.");
        }
        publish();
        unfinished = false;
        return new Published(0, 0);
    }

    @Override
    public void close() throws IOException {
        setup.group().keys.clear();
        setup.group().sinks--;
        if (unfinished) {
            context.notes()
                    .leaves(
                            name
                                    + " may hold some of the rows. Run the command again: that completes it, and doubles nothing.");
        }
    }
}
