package xfer.core.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.core.XferException;
import xfer.core.load.Load;
import xfer.core.load.ReadOptions;
import xfer.core.load.SourceFile;

/**
 * Everything that a backend needs to run an export, apart from the login.
 *
 * @param atomic whether all rows go in the leader's one transaction; if not, writers commit as they go
 * @param alone whether the load is all that its transaction holds, so that another connection could commit it
 * @param rollsBack whether the table has transactions at all
 */
public record ExportPlan(
        String destination,
        Load load,
        List<SourceFile> files,
        ReadOptions options,
        int mappers,
        boolean atomic,
        boolean rollsBack,
        boolean alone) {

    public ExportPlan with(Load other) {
        return new ExportPlan(destination, other, files, options, mappers, atomic, rollsBack, alone);
    }

    public static XferException outcomeUnknown(Load load, @Nullable Throwable cause) {
        return new XferException(
                XferException.Category.OUTCOME_UNKNOWN,
                "The connection was lost during the commit, so " + load.name()
                        + " has either all of the rows or none. Look for one of them there before you run the command again.",
                cause);
    }
}
