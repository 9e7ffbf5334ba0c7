package xfer.api.pipeline;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import xfer.api.XferException;
import xfer.api.file.Layout;
import xfer.api.file.ReadOptions;
import xfer.api.file.Storage;

/** A system with tables of its own. */
public interface Warehouse {
    String name();

    /** The layout is the one that the user asked for. */
    Sink<Published> sink(WarehouseOptions options, String table, Layout layout, Context context) throws IOException;

    /** Where the options' tables are, in words that hold no secret. */
    default String place(WarehouseOptions options, Storage storage) throws IOException {
        return name();
    }

    /** How many sinks may be opened or closed at a time. */
    default int sinksAtOnce() {
        return 1;
    }

    /** The names of the tables in the place that the options name. */
    default List<String> tables(WarehouseOptions options, Context context) throws IOException {
        throw XferException.usage("xfer does not list the tables of " + name() + ".");
    }

    /** Prints what a table holds, and so many of its records. */
    default void inspect(WarehouseOptions options, Context context, int records, PrintWriter out) throws IOException {
        throw XferException.usage("xfer does not inspect " + name() + ".");
    }

    default FileSource source(WarehouseOptions options, String table, ReadOptions reading, Context context)
            throws IOException {
        throw XferException.usage("xfer does not export from " + name() + ".");
    }
}
