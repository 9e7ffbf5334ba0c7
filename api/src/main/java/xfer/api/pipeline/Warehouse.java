package xfer.api.pipeline;

import java.io.IOException;
import xfer.api.XferException;
import xfer.api.file.Layout;
import xfer.api.file.ReadOptions;

/** A system with tables of its own. */
public interface Warehouse {
    String name();

    /** The layout is the one that the user asked for. */
    Sink<Published> sink(WarehouseOptions options, String table, Layout layout, Context context) throws IOException;

    default FileSource source(WarehouseOptions options, String table, ReadOptions reading, Context context)
            throws IOException {
        throw XferException.usage("xfer does not export from " + name() + ".");
    }
}
