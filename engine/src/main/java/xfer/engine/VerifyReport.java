package xfer.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a folder compares with its source.
 *
 * @param columns those that differ
 * @param keys some rows that differ, each with what is wrong
 * @param damage how the folder differs from its own manifest, if it does
 */
public record VerifyReport(
        String backend,
        String source,
        String target,
        boolean equal,
        long sourceRows,
        long folderRows,
        List<String> columns,
        List<String> keys,
        @Nullable String damage) {
    VerifyReport damaged(String how) {
        return new VerifyReport(backend, source, target, false, sourceRows, folderRows, columns, keys, how);
    }
}
