package xfer.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.core.file.FolderChecks;
import xfer.core.load.ReadOptions;
import xfer.core.plan.Warehouse;

/**
 * What the user asked of export.
 *
 * @param path a folder or a single file, or the name of the warehouse's table
 * @param table null if a procedure is called
 * @param upsert whether a record whose key matches no row is inserted
 */
public record ExportRequest(
        String path,
        @Nullable String schema,
        @Nullable String table,
        @Nullable String call,
        List<String> columns,
        List<String> updateKeys,
        boolean upsert,
        boolean replace,
        boolean create,
        Staging staging,
        Rejecting rejecting,
        ReadOptions options,
        int mappers,
        boolean atomic,
        boolean validate,
        FolderChecks checks,
        Warehouse.@Nullable Order warehouse) {

    /** The table is null if rows go straight to the target. */
    public record Staging(@Nullable String table, boolean clear) {}

    /** The folder is null if the first bad record fails the run. */
    public record Rejecting(@Nullable String folder, long limit) {}
}
