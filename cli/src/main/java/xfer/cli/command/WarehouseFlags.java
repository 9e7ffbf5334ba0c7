package xfer.cli.command;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.pipeline.WarehouseOptions;
import xfer.engine.operations.Request;
import xfer.values.process.Environment;

/** The flags of Hive, HBase and Accumulo. They are passed to the warehouse by name, and only it interprets them. */
public final class WarehouseFlags {
    /** The flags that are kept out of plans: passwords, a URL that may hold one, and those that only the hand-off needs. */
    private static final List<String> SECRET =
            List.of("--hive-home", "--hs2-url", "--hs2-password", "--accumulo-password");

    // Each line is a flag, its value's label after "=", and what it does.
    private static final String CATALOG = """
        --hive-metastore=URI Hive's metastore. Default: the one in hive-site.xml.
        --hive-home=DIR Hive's installation, for its conf and jdbc folders. Default: HIVE_HOME.
        --hs2-url=URL Reach Hive through HiveServer2 instead.
        --hs2-user=USER Its user.
        --hs2-password=TEXT Its password. Default: XFER_HS2_PASSWORD.
        --hs2-keytab=FILE That user's keytab.
        --hive-partition-key=COL The key of the partition.
        --hive-partition-value=TEXT Its value.
        --map-column-hive=COL=TYPE,... Hive's types for the columns of a new table.
        """;
    private static final String HIVE = """
        --hive-table=NAME The Hive table, perhaps with its database. Default: the source's name.
        --hive-database=NAME Its database, which is made if it is missing.
        --hive-overwrite Replace the rows of the table or the partition.
        --create-hive-table Fail if the table exists.
        --external-table-dir=DIR The folder of a new table, which outlives it.
        """;
    private static final String HCATALOG = """
        --hcatalog-table=NAME A Hive table, whose columns are matched by name.
        --hcatalog-database=NAME Its database.
        --hcatalog-partition-keys=COL,... The partition keys that are fixed.
        --hcatalog-partition-values=TEXT,... Their values.
        --hcatalog-external-table The files of a new table outlive it.
        """;
    private static final String LOADS = """
        --hive-import Load a Hive table, and make it if it is missing.
        --create-hcatalog-table Make the HCatalog table.
        --drop-and-create-hcatalog-table Make it anew.
        --hcatalog-storage-stanza=TEXT Its format, such as 'stored as parquet'. Default: ORC.
        --hbase-table=NAME Load this HBase table.
        --column-family=NAME Its column family.
        --hbase-row-key=COL,... Its row key. Default: the split column, or the primary key.
        --hbase-create-table Make the table or the family if it is missing.
        --hbase-bulkload Write HFiles, and hand them over at the end.
        --hbase-null-incremental-mode=MODE For NULL, delete an older value, or ignore it. Default: delete.
        --accumulo-table=NAME Load this Accumulo table.
        --accumulo-column-family=NAME Its column family.
        --accumulo-row-key=COL,... Its row key. Default: the split column, or the primary key.
        --accumulo-visibility=LABELS The visibility of every cell.
        --accumulo-create-table Make the table if it is missing.
        --accumulo-instance=NAME The instance.
        --accumulo-zookeepers=HOST:PORT,... Its ZooKeepers.
        --accumulo-user=USER The user.
        --accumulo-password=TEXT The password. Default: XFER_ACCUMULO_PASSWORD.
        --accumulo-batch-size=BYTES Each writer's buffer. Default: 10240000.
        --accumulo-max-latency=MILLIS How long a row may wait in it. Default: 5000.
        """;

    private static final Map<String, String> SELECTORS = Map.of(
            "--hive-import",
            "hive",
            "--hcatalog-table",
            "hive",
            "--hbase-table",
            "hbase",
            "--accumulo-table",
            "accumulo");

    private final Map<String, String> given = new TreeMap<>();

    WarehouseFlags(CommandSpec spec) {
        lines(spec.name())
                .map(line -> line.split("[= ]")[0])
                .forEach(flag -> Optional.ofNullable(spec.findOption(flag).getValue())
                        .filter(value -> !value.equals(false))
                        .ifPresent(value -> given.put(flag, value.toString())));
    }

    private static Stream<String> lines(String tool) {
        return (switch (tool) {
                    case "import", "import-all-tables" -> HIVE + CATALOG + HCATALOG + LOADS;
                    case "create-hive-table" -> HIVE + CATALOG;
                    case "export" -> HCATALOG + CATALOG;
                    default -> "";
                })
                .lines();
    }

    public static void addTo(CommandSpec spec) {
        lines(spec.name()).forEach(line -> {
            String[] flag = line.substring(0, line.indexOf(' ')).split("=", 2);
            spec.addOption(OptionSpec.builder(flag[0])
                    .type(flag.length > 1 ? String.class : boolean.class)
                    .paramLabel(flag[flag.length - 1])
                    .description(line.substring(line.indexOf(' ') + 1))
                    .build());
        });
    }

    /** Null if no flag picks a warehouse. The further settings are other flags that a warehouse needs to know. */
    @Nullable
    WarehouseOptions order(Map<String, String> further, Run run) {
        Map<String, String> flags = new TreeMap<>(given);
        flags.putAll(further);
        flags.keySet().removeAll(SECRET);
        List<String> selectors =
                flags.keySet().stream().filter(SELECTORS::containsKey).toList();
        if (selectors.size() > 1) {
            throw XferException.usage(String.join(" and ", selectors) + " exclude each other. Keep one.");
        }
        if (selectors.isEmpty() && !given.isEmpty()) {
            run.notes()
                    .add("No effect without --hive-import or a warehouse's table: " + String.join(", ", given.keySet())
                            + ".");
        }
        return selectors.isEmpty()
                ? null
                : new WarehouseOptions(requireNonNull(SELECTORS.get(selectors.get(0))), flags);
    }

    /** The one of the two that was given, if either was. */
    static @Nullable WarehouseOptions either(@Nullable WarehouseOptions order, @Nullable WarehouseOptions iceberg) {
        if (order != null && iceberg != null) {
            throw XferException.usage(
                    "The flags of " + order.warehouse()
                            + " and of Iceberg exclude each other. For Iceberg in Hive's metastore, pass --iceberg-catalog thrift://host:port.");
        }
        return order != null ? order : iceberg;
    }

    /** The request, with the secrets among the endpoint's own properties. */
    Request withSecrets(Request request) {
        Map<String, String> secrets = new HashMap<>();
        SECRET.forEach(flag -> Optional.ofNullable(given.get(flag))
                .or(() -> Environment.variable(
                        "XFER" + flag.substring(1).replace('-', '_').toUpperCase(Locale.ROOT)))
                .ifPresent(secret -> secrets.put(flag, secret)));
        return request.with(secrets);
    }
}
