package xfer.api.pipeline;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import xfer.api.XferException;
import xfer.api.database.Database;
import xfer.api.database.Session;
import xfer.api.database.SessionPool;
import xfer.api.file.FileFormat;
import xfer.api.file.Layout;

/** The databases, file formats, folders and warehouses of this process. A pool is made from an opener and its size. */
public record Plugins(
        List<Database> databases,
        BiFunction<Supplier<Session>, Integer, SessionPool> pools,
        List<FileFormat> formats,
        Folders folders,
        List<Warehouse> warehouses) {
    /** With further formats and warehouses, which come before its own. */
    public Plugins with(List<FileFormat> moreFormats, List<Warehouse> moreWarehouses) {
        return new Plugins(
                databases,
                pools,
                Stream.concat(moreFormats.stream(), formats.stream()).toList(),
                folders,
                Stream.concat(moreWarehouses.stream(), warehouses.stream()).toList());
    }

    public Warehouse warehouse(String name) {
        return warehouses.stream()
                .filter(warehouse -> warehouse.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    public FileFormat format(Layout layout) {
        return format(layout.format());
    }

    public FileFormat format(String name) {
        return formats.stream()
                .filter(format -> format.name().equals(name))
                .findFirst()
                .orElseThrow(
                        () -> XferException.failed("This xfer does not know the format " + name + ". Upgrade it."));
    }
}
