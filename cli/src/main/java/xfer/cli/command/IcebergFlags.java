package xfer.cli.command;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import xfer.api.XferException;
import xfer.api.database.Endpoint;
import xfer.api.pipeline.WarehouseOptions;
import xfer.cli.args.Logins;
import xfer.values.process.Environment;
import xfer.warehouses.iceberg.catalog.IcebergOptions;

/** The flags that name an Iceberg table and its catalog. They are passed on by name, and only the warehouse interprets them. */
final class IcebergFlags {
    /** The variables that keep secrets off the command line, and the properties that they stand for. */
    private static final Map<String, String> VARIABLES =
            Map.of("XFER_ICEBERG_TOKEN", "token", "XFER_ICEBERG_CREDENTIAL", "credential");

    @Option(
            names = "--iceberg-table",
            paramLabel = "NAME",
            description = "An Iceberg table, with its namespace, as in shop.orders.")
    @Nullable
    String table;

    @Option(
            names = "--iceberg-namespace",
            paramLabel = "NAME",
            description = "The namespace of Iceberg tables that are named as the database's are.")
    @Nullable
    String namespace;

    @Option(
            names = "--iceberg-catalog",
            paramLabel = "URL",
            description =
                    "A REST catalog, a database, or thrift://host:port for Hive's metastore. Default: catalog.db in --warehouse-dir.")
    @Nullable
    String catalog;

    @Option(
            names = "--iceberg-property",
            paramLabel = "NAME=VALUE",
            description = "A setting of the catalog, of S3, or of a new table.")
    List<String> properties = new ArrayList<>();

    @Spec
    CommandSpec spec;

    /** The same flags and --iceberg-snapshot, for the tools that read a table. */
    static final class Reading {
        @Mixin
        IcebergFlags names;

        @Option(
                names = "--iceberg-snapshot",
                paramLabel = "ID",
                description = "Read the table as of this snapshot, branch, tag or time.")
        @Nullable
        String snapshot;

        /** Null unless a flag names a table or a namespace. The folder is that of --warehouse-dir. */
        @Nullable
        WarehouseOptions order(@Nullable String folder, boolean manyTables) {
            if (snapshot != null && !names.given()) {
                throw XferException.usage("--iceberg-snapshot needs a table. Name it with --iceberg-table.");
            }
            Map<String, String> further = new HashMap<>();
            Optional.ofNullable(snapshot).ifPresent(id -> further.put("--iceberg-snapshot", id));
            Optional.ofNullable(folder).ifPresent(path -> further.put("--warehouse-dir", path));
            return names.order(further, manyTables);
        }
    }

    boolean given() {
        return table != null || namespace != null;
    }

    /** Null unless a flag names a table or a namespace. The further settings are other flags that the warehouse needs to know. */
    @Nullable
    WarehouseOptions order(Map<String, String> further, boolean manyTables) {
        if (!given()) {
            // The site's defaults may name a catalog for all runs.
            if (Stream.of("--iceberg-catalog", "--iceberg-property")
                    .anyMatch(spec.commandLine().getParseResult()::hasMatchedOption)) {
                throw XferException.usage(
                        "--iceberg-catalog and --iceberg-property need a table. Name it with --iceberg-table or --iceberg-namespace.");
            }
            return null;
        }
        if (manyTables && table != null) {
            throw XferException.usage(
                    "--iceberg-table is for one table. For several, name their namespace with --iceberg-namespace.");
        }
        Map<String, String> flags = new TreeMap<>(further);
        Optional.ofNullable(table).ifPresent(name -> flags.put("--iceberg-table", name));
        Optional.ofNullable(namespace).ifPresent(name -> flags.put("--iceberg-namespace", name));
        Map<String, String> settings = settings();
        if (catalog != null && catalog.strip().matches("(?is)(https?|thrift)://.*")) {
            flags.put("--iceberg-catalog", catalog.strip());
            if (!settings.containsKey("token") && !settings.containsKey("credential")) {
                VARIABLES.forEach((variable, name) ->
                        Environment.variable(variable).ifPresent(secret -> settings.put(name, secret.strip())));
            }
        } else if (catalog != null) {
            Endpoint database = Logins.endpoint(
                    catalog,
                    settings.get("jdbc.user"),
                    settings.get("jdbc.password"),
                    "XFER_ICEBERG_PASSWORD",
                    null,
                    Map.of());
            if (!database.url().startsWith("jdbc:")) {
                throw XferException.usage(
                        "--iceberg-catalog takes https://host/path, thrift://host:port, or a database's URL, such as sqlite:catalog.db.");
            }
            flags.put("--iceberg-catalog", database.url());
            database.properties().forEach((name, value) -> settings.putIfAbsent("jdbc." + name, value));
            Optional.ofNullable(database.user()).ifPresent(user -> settings.put("jdbc.user", user));
            Optional.ofNullable(database.password()).ifPresent(password -> settings.put("jdbc.password", password));
        }
        settings.forEach((name, value) -> flags.put(IcebergOptions.PROPERTY + name, value));
        return new WarehouseOptions(IcebergOptions.NAME, flags);
    }

    /** Of two with one name the last counts. A wrong one is not shown, since it may be a secret. */
    private Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>();
        for (String property : properties) {
            String[] sides = property.split("=", 2);
            if (sides.length < 2 || sides[0].isBlank()) {
                throw XferException.usage("--iceberg-property takes a name and a value, as in warehouse=lake.");
            }
            settings.put(sides[0].strip(), sides[1].strip());
        }
        return settings;
    }
}
