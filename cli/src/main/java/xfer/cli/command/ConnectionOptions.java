package xfer.cli.command;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import xfer.api.XferException;
import xfer.api.database.Endpoint;
import xfer.cli.args.LegacyFlags;
import xfer.cli.args.Logins;
import xfer.cli.args.PasswordPrompt;
import xfer.cli.args.UserFiles;
import xfer.cli.handoff.HadoopSetup;
import xfer.databases.generic.Vendor;
import xfer.databases.sqlserver.SqlServer;
import xfer.engine.operations.Operation;
import xfer.engine.operations.Request;
import xfer.engine.pipeline.ClusterOptions;
import xfer.engine.pipeline.Endpoints;
import xfer.engine.pipeline.Limits;
import xfer.values.text.JdbcUrls;

/** Flags that say where the database is and how to log in. */
final class ConnectionOptions {

    @Option(
            names = "--connect",
            paramLabel = "URL",
            description = "The database: postgres://me@host/shop, a JDBC URL, or @name.")
    @Nullable
    String url;

    @Option(names = "--username", paramLabel = "USER", description = "Database user.")
    @Nullable
    String user;

    @Option(names = "-P", description = "Ask for the password. With no password flag it comes from XFER_PASSWORD.")
    boolean prompt;

    @Option(names = "--password-file", paramLabel = "FILE", description = "Read the password from a file.")
    @Nullable
    String passwordFile;

    @Option(
            names = "--password",
            paramLabel = "TEXT",
            description = "The password, which other users can see in the process list.")
    @Nullable
    String password;

    @Option(
            names = "--schema",
            paramLabel = "NAME",
            description = "Schema of the tables, and of the names in your SQL. It may follow \"--\", as in Sqoop.")
    @Nullable
    String schema;

    @Option(names = "--connection-param-file", paramLabel = "FILE", description = "Properties for the JDBC driver.")
    @Nullable
    String parameterFile;

    @Option(
            names = "--driver",
            paramLabel = "CLASS",
            description = "JDBC driver class, if the URL does not tell. Its jar is in XFER_LIB.")
    @Nullable
    String driver;

    @Option(
            names = "--connection-manager",
            paramLabel = "CLASS",
            description = "Sqoop's class for Oracle or SQL Server picks that dialect, and its generic one plain JDBC.")
    @Nullable
    String manager;

    @Option(
            names = "--table-hints",
            paramLabel = "HINT,...",
            description = "SQL Server's hints for the table, such as NOLOCK.")
    @Nullable
    String hints;

    @Option(
            names = "--password-alias",
            paramLabel = "NAME",
            description = "Take the password from a Hadoop credential provider.")
    @Nullable
    String passwordAlias;

    @Mixin
    HadoopOptions hadoop;

    /** Whether standard input brings the rows, and so cannot bring the password. */
    boolean inputIsData;

    /** The request of a tool that runs no tasks. */
    Request request(Operation operation) throws IOException {
        return request(operation, Limits.NONE, hadoop.options(ClusterOptions.Choice.LOCAL, null, null));
    }

    Request request(Operation operation, TaskOptions tasks) throws IOException {
        return request(operation, tasks.limits(), tasks.cluster(hadoop));
    }

    /** The request of a tool with two databases, of which the first is {@link #endpoint(TaskOptions)}. */
    Request request(Operation operation, Endpoints endpoints, TaskOptions tasks) throws IOException {
        return request(operation, endpoints, tasks.limits(), tasks.cluster(hadoop));
    }

    Endpoint endpoint(TaskOptions tasks) throws IOException {
        return endpoint(stored(tasks.cluster(hadoop)) != null);
    }

    private Request request(Operation operation, Limits limits, ClusterOptions cluster) throws IOException {
        return request(operation, Endpoints.of(endpoint(stored(cluster) != null)), limits, cluster);
    }

    private Request request(Operation operation, Endpoints endpoints, Limits limits, ClusterOptions cluster)
            throws IOException {
        return new Request(operation, endpoints, stored(cluster), limits, cluster)
                .with(schema != null && operation.hasUsersSql() ? Map.of(Endpoint.SCHEMA, schema) : Map.of());
    }

    private Request.@Nullable StoredPassword stored(ClusterOptions cluster) throws IOException {
        if (prompt || password != null) {
            return null;
        }
        if (passwordAlias != null) {
            return new Request.PasswordAlias(passwordAlias);
        }
        return passwordFile != null && HadoopSetup.resolves(passwordFile, cluster)
                ? new Request.PasswordFile(passwordFile)
                : null;
    }

    private Endpoint endpoint(boolean passwordIsStored) throws IOException {
        String database = Optional.ofNullable(url)
                .or(Logins::fromVariables)
                .orElseThrow(() -> XferException.usage(
                        "Name the database with --connect, as in --connect postgres://me@host/shop."));
        Map<String, String> properties =
                parameterFile == null ? Map.of() : UserFiles.properties("--connection-param-file", parameterFile);
        Map<String, String> settings = new HashMap<>();
        Optional.ofNullable(manager)
                .ifPresent(
                        name -> settings.put(Vendor.MANAGER, LegacyFlags.requireSqoops("--connection-manager", name)));
        Optional.ofNullable(hints).ifPresent(list -> settings.put(SqlServer.HINTS, list));
        return Logins.endpoint(
                        database, user, passwordIsStored ? null : password(), "XFER_PASSWORD", driver, properties)
                .with(settings);
    }

    private @Nullable String password() throws IOException {
        if (prompt) {
            return inputIsData ? PasswordPrompt.askTerminal() : PasswordPrompt.ask();
        }
        if (password == null && passwordFile != null) {
            return JdbcUrls.passwordIn(UserFiles.read("--password-file", passwordFile));
        }
        return password;
    }
}
