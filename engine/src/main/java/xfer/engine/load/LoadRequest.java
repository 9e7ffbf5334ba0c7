package xfer.engine.load;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import xfer.api.Tagged;
import xfer.engine.pipeline.Retries;

/**
 * What the user asked to load, and how.
 *
 * @param updateKeys the columns that find the rows to update; none for an insert
 * @param writers the most connections of a load that is not atomic
 */
public record LoadRequest(
        @Nullable String schema,
        Target target,
        List<String> columns,
        List<String> updateKeys,
        Set<Option> options,
        int writers) {
    /** What takes the rows. */
    public sealed interface Target extends Tagged {
        String name();
    }

    /** The staging table is one of the user's, which is loaded first. */
    public record IntoTable(String name, @Nullable String stagingTable) implements Target {}

    public record IntoProcedure(String name) implements Target {}

    /** What may be asked for besides. */
    public enum Option {
        /** A record whose key matches no row is inserted. */
        UPSERT,
        REPLACE,
        /** The table is made if it is missing. */
        CREATE,
        /** A table that exists is an error. */
        ONLY_NEW,
        CLEAR_STAGING,
        /** Writers commit as they go. */
        NOT_ATOMIC,
        VALIDATE,
        ROUND
    }

    public boolean has(Option option) {
        return options.contains(option);
    }

    public boolean atomic() {
        return !has(Option.NOT_ATOMIC);
    }

    public Retries.Commits commits() {
        return atomic() ? Retries.Commits.AT_THE_END : Retries.Commits.AS_IT_GOES;
    }
}
