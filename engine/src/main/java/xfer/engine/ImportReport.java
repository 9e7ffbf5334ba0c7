package xfer.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.core.file.Mark;
import xfer.core.plan.Plan;

/**
 * What an import did.
 *
 * @param plan set by a dry run only
 */
public record ImportReport(
        String backend,
        String consistency,
        List<Folder> folders,
        @Nullable Plan plan) {
    /**
     * One table or query.
     *
     * @param mark that of an incremental import
     * @param obstacle why that has to be tried again later, if it has
     */
    public record Folder(
            String source,
            String target,
            long rows,
            long bytes,
            int files,
            @Nullable Mark mark,
            @Nullable String obstacle) {}
}
