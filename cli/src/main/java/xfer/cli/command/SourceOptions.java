package xfer.cli.command;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import xfer.api.XferException;
import xfer.engine.schemas.ReadRequest;
import xfer.engine.splits.Splitting;

/** Flags that choose rows and divide them. */
final class SourceOptions {
    @Option(names = "--table", paramLabel = "NAME", description = "Table or view to read.")
    @Nullable
    String table;

    @Option(names = "--columns", paramLabel = "COL,...", description = "Columns to read, in this order.")
    @Nullable
    String columns;

    @Option(names = "--where", paramLabel = "SQL", description = "Read only the rows that meet this condition.")
    @Nullable
    String where;

    @Option(
            names = {"-e", "--query"},
            paramLabel = "SQL",
            description = "Read a query. With $CONDITIONS and --split-by it runs in parallel.")
    @Nullable
    String query;

    @Option(names = "--split-by", paramLabel = "COL", description = "Column that divides the rows among the files.")
    @Nullable
    String splitBy;

    @Option(
            names = "--boundary-query",
            paramLabel = "SQL",
            description = "Gives the lowest and highest split value. Rows outside are left out.")
    @Nullable
    String boundaryQuery;

    @Option(names = "--split-limit", paramLabel = "N", description = "Widest range of split values in one file.")
    long splitLimit;

    /** The target is whatever the user named for the rows to go to. */
    ReadRequest request(ConnectionOptions connection, @Nullable Object target, ReadRequest.Typing typing) {
        if ((table == null) == (query == null)) {
            throw XferException.usage("Give either --table or --query.");
        }
        if (query != null && target == null) {
            throw XferException.usage("A query has no name to give its folder. Name one with --target-dir.");
        }
        if (query != null && query.matches("(?is).*\\b(WHERE|AND)\\s*")) {
            throw XferException.usage(
                    "The query ends too soon: the shell probably took $CONDITIONS for a variable. Put the query in single quotes.");
        }
        return new ReadRequest(
                connection.schema,
                query != null ? new ReadRequest.Query(query) : new ReadRequest.OneTable(requireNonNull(table)),
                TransferOptions.list(columns),
                where,
                typing);
    }

    /** For a tool that takes a schema's tables unless one table or a query is named. */
    ReadRequest request(ConnectionOptions connection, TableOptions tables, @Nullable Object target, boolean views) {
        if (table != null || query != null) {
            if (tables.given()) {
                throw XferException.usage(
                        "--tables and --exclude-tables go with neither --table nor --query. Keep one kind.");
            }
            return request(connection, target, ReadRequest.Typing.USUAL);
        }
        if (columns != null || where != null || splitBy != null || boundaryQuery != null) {
            throw XferException.usage(
                    "--columns, --where, --split-by and --boundary-query are for one table. Name it with --table, or put them in --tables-file.");
        }
        return new ReadRequest(
                connection.schema,
                new ReadRequest.Many(tables.filter(), views),
                List.of(),
                null,
                ReadRequest.Typing.USUAL);
    }

    /** The request of a run of many tables, for one that has these flags of its own. */
    ReadRequest narrowed(ReadRequest all) {
        return new ReadRequest(all.schema(), all.scope(), TransferOptions.list(columns), where, all.typing());
    }

    Splitting splitting(int mappers, boolean oneIfKeyless) {
        return new Splitting(mappers, splitBy, boundaryQuery, Math.max(0, splitLimit), oneIfKeyless, 0);
    }
}
