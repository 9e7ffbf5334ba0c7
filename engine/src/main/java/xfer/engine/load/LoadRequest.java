package xfer.engine.load;

import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.Tagged;
import xfer.engine.pipeline.Retries;
import xfer.engine.schemas.Mapping;

/**
 * What the user asked to load, and how.
 *
 * @param updateKeys the columns that find the rows to update; none for an insert
 * @param writers the most connections of a load that is not atomic, or of one into new tables
 */
public record LoadRequest(
        @Nullable String schema,
        Target target,
        List<String> columns,
        List<String> updateKeys,
        Set<Option> options,
        int writers,
        Mapping mapping) {
    /** What takes the rows. */
    public sealed interface Target extends Tagged {
        String name();
    }

    /** The staging table is one of the user's, which is loaded first. */
    public record IntoTable(String name, @Nullable String stagingTable) implements Target {}

    public record IntoProcedure(String name) implements Target {}

    /** Each source goes to the table of its own name. */
    public record IntoNamesakes() implements Target {
        @Override
        public String name() {
            return "the target";
        }
    }

    /** What may be asked for besides. */
    public enum Option {
        /** A record whose key matches no row is inserted. */
        UPSERT,
        REPLACE,
        /** Rows replace those with the same key, even if the user named none. */
        MERGE,

        /** The table's rows whose keys the source lacks are deleted. */
        DELETE_MISSING,

        /** The table is made if it is missing. */
        CREATE,
        /** A table that exists is an error. */
        ONLY_NEW,
        CLEAR_STAGING,
        /** Writers commit as they go. */
        NOT_ATOMIC,
        VALIDATE,
        ROUND,
        /** The statements that would make the tables are printed, and nothing is changed. */
        DRY_RUN,
        /** The transaction holds other work too. Whoever owns it has emptied the table, if it is to be replaced. */
        SHARED,
        /** The table's foreign keys are checked later, by whoever owns the transaction. */
        REFERENCES_SUSPENDED
    }

    /** The table that the user named, if there is one. */
    public @Nullable String table() {
        return target instanceof IntoTable into ? into.name() : null;
    }

    /** This request for its table, under the bare name that it was made with. */
    public LoadRequest into(String name) {
        return new LoadRequest(
                schema,
                new IntoTable(name, ((IntoTable) target).stagingTable()),
                columns,
                updateKeys,
                options,
                writers,
                mapping);
    }

    /** This request with another key, and without some options. */
    LoadRequest keyed(List<String> key, Option... dropped) {
        return new LoadRequest(
                schema,
                target,
                columns,
                key,
                options.stream()
                        .filter(option -> !List.of(dropped).contains(option))
                        .collect(toSet()),
                writers,
                mapping);
    }

    public LoadRequest without(Option... dropped) {
        return keyed(updateKeys, dropped);
    }

    public LoadRequest with(Collection<Option> more) {
        return new LoadRequest(
                schema,
                target,
                columns,
                updateKeys,
                Stream.concat(options.stream(), more.stream()).collect(toSet()),
                writers,
                mapping);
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
