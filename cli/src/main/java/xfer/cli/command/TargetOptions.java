package xfer.cli.command;

import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import xfer.api.XferException;
import xfer.api.database.Endpoint;
import xfer.cli.args.Logins;
import xfer.cli.args.UserFiles;
import xfer.engine.pipeline.Connections;
import xfer.engine.pipeline.Endpoints;
import xfer.engine.schemas.ReadRequest;
import xfer.values.sql.TableName;
import xfer.values.text.JdbcUrls;

/** Flags that say where the second database is, how to log in there, and what its tables are called. */
final class TargetOptions {
    @Option(names = "--to", paramLabel = "URL", description = "The target database, in any form that --connect takes.")
    @Nullable
    String url;

    @Option(names = "--to-username", paramLabel = "USER", description = "The target's user.")
    @Nullable
    String user;

    @Option(
            names = "--to-password-file",
            paramLabel = "FILE",
            description = "Read the target's password from a local file. Default: XFER_TO_PASSWORD.")
    @Nullable
    String passwordFile;

    @Option(names = "--to-schema", paramLabel = "NAME", description = "Schema of the target's tables.")
    @Nullable
    String schema;

    @Option(
            names = "--to-table",
            paramLabel = "NAME",
            description = "The target's table. Default: named as the source's.")
    @Nullable
    String table;

    Endpoint endpoint() {
        if (url == null) {
            throw XferException.usage("Name the target with --to, as in --to postgres://me@host/shop.");
        }
        return Logins.endpoint(
                        url,
                        user,
                        passwordFile == null
                                ? null
                                : JdbcUrls.passwordIn(UserFiles.read("--to-password-file", passwordFile)),
                        "XFER_TO_PASSWORD",
                        null,
                        Map.of())
                .with(Map.of(Connections.SECOND, ""));
    }

    /** Between two PostgreSQL databases, a schema that the user named keeps its name. */
    @Nullable
    String schema(ConnectionOptions source, Endpoints endpoints) {
        boolean kept = Stream.of(endpoints.source(), endpoints.target())
                        .allMatch(each -> each.url().startsWith("jdbc:postgresql:"))
                && endpoints.target().property("currentSchema").isEmpty()
                && (table == null || TableName.of(null, table).schema() == null);
        return schema == null && kept ? source.schema : schema;
    }

    void requireFitting(ReadRequest read) {
        if (read.scope() instanceof ReadRequest.Query && table == null) {
            throw XferException.usage("A query has no name to give its table. Name one with --to-table.");
        }
        if (read.all() && table != null) {
            throw XferException.usage("--to-table names the copy of one table. Name that with --table.");
        }
    }
}
