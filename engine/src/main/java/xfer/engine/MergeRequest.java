package xfer.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.core.file.FolderChecks;
import xfer.core.file.Target;
import xfer.core.load.ReadOptions;

/**
 * What the user asked of merge.
 *
 * @param table names the columns of files that do not, as does the class in the jar
 */
public record MergeRequest(
        String onto,
        String newData,
        String target,
        Target.Mode mode,
        List<String> key,
        ReadOptions options,
        FolderChecks checks,
        int mappers,
        @Nullable String schema,
        @Nullable String table,
        @Nullable String jar,
        @Nullable String className) {}
