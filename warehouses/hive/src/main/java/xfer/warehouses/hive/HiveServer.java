package xfer.warehouses.hive;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.database.Endpoint;
import xfer.values.sql.Sql;
import xfer.values.text.Failures;

/** HiveServer2, in HiveQL. */
record HiveServer(Connection connection) implements Catalog {
    private static final Pattern ESCAPE = Pattern.compile("\\\\(u\\p{XDigit}{4}|.)");

    static HiveServer connect(Endpoint endpoint, int stallMillis) {
        // The driver's own default is to wait for ever. It takes another only from the URL.
        String url = endpoint.property("socketTimeout").isPresent()
                ? endpoint.url()
                : endpoint.url()
                        .replaceFirst(
                                "^(jdbc:hive2://[^/;?#]*)/?([^?#]*?);?(?=[?#]|$)",
                                "$1/$2;socketTimeout=" + stallMillis);
        try {
            Driver driver = Class.forName("org.apache.hive.jdbc.HiveDriver")
                    .asSubclass(Driver.class)
                    .getConstructor()
                    .newInstance();
            return new HiveServer(Optional.ofNullable(driver.connect(url, endpoint.driverProperties(Map.of())))
                    .orElseThrow(() -> XferException.usage("--hs2-url starts with jdbc:hive2://.")));
        } catch (SQLException e) {
            throw XferException.failed("Cannot connect to HiveServer2 at " + endpoint + ": " + Failures.reason(e), e);
        } catch (ReflectiveOperationException e) {
            throw XferException.usage(
                    "--hs2-url needs Hive's JDBC driver. Set HIVE_HOME, or get the standalone jar of org.apache.hive:hive-jdbc from Maven Central and put it in the folder that XFER_LIB names.");
        }
    }

    /** Each row's first three values, stripped of their padding. */
    private List<List<String>> rows(String sql) {
        try (Statement statement = connection.createStatement()) {
            return !statement.execute(sql)
                    ? List.of()
                    : Sql.rows(statement.getResultSet(), row -> {
                        List<String> values = new ArrayList<>();
                        for (int i = 1; i <= 3; i++) {
                            values.add(
                                    i > row.getMetaData().getColumnCount()
                                            ? ""
                                            : requireNonNullElse(row.getString(i), "")
                                                    .replaceAll("^ +| +$", ""));
                        }
                        return values;
                    });
        } catch (SQLException e) {
            boolean silent = Failures.causedBy(e, SocketTimeoutException.class);
            throw XferException.failed(
                    silent
                            ? "HiveServer2 timed out. Check that it is running, or raise -D xfer.warehouse.stall."
                            : "HiveServer2 refused: " + Failures.reason(e),
                    e);
        }
    }

    private static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    private static String name(HiveTable table) {
        return quote(table.database()) + "." + quote(table.name());
    }

    private static String literal(String text) {
        return text.chars()
                .mapToObj(c -> c < ' ' || "'\\;$".indexOf(c) >= 0
                        ? "\\" + Integer.toOctalString(512 + c).substring(1)
                        : Character.toString(c))
                .collect(joining("", "'", "'"));
    }

    private static String spec(HiveTable table, List<String> values) {
        return values.isEmpty()
                ? ""
                : IntStream.range(0, values.size())
                        .mapToObj(i -> quote(table.partitionKeys().get(i).name()) + " = " + literal(values.get(i)))
                        .collect(joining(", ", " PARTITION (", ")"));
    }

    private boolean lists(String sql, String name) {
        return rows(sql).stream().anyMatch(row -> row.get(0).equals(name));
    }

    @Override
    public String database(String name) {
        if (!lists("SHOW DATABASES", name)) {
            rows("CREATE DATABASE IF NOT EXISTS " + quote(name));
        }
        return rows("DESCRIBE DATABASE " + quote(name)).get(0).get(2);
    }

    @Override
    public Optional<HiveTable> table(String database, String name) {
        return lists("SHOW DATABASES", database) && lists("SHOW TABLES IN " + quote(database), name)
                ? Optional.of(describe(database, name, quote(database) + "." + quote(name), Map.of()))
                : Optional.empty();
    }

    /** The answer has sections: columns, partition keys, then details, in which an indented row is a property. */
    private HiveTable describe(String database, String name, String what, Map<String, String> inherited) {
        List<Column> columns = new ArrayList<>();
        List<Column> keys = new ArrayList<>();
        Map<String, String> details = new HashMap<>();
        Map<String, String> properties = new HashMap<>(inherited);
        String section = "";
        for (List<String> row : rows("DESCRIBE FORMATTED " + what)) {
            if (row.get(0).startsWith("# ")) {
                section = row.get(0).equals("# col_name") ? section : row.get(0);
            } else if (section.matches("|# Partition Information")
                    && !row.get(0).isEmpty()) {
                (section.isEmpty() ? columns : keys).add(HiveTable.existing(row.get(0), row.get(1)));
            } else if (!row.get(0).isEmpty()) {
                details.put(row.get(0), row.get(1));
            } else if (!row.get(1).isEmpty()) {
                String value = row.get(2).isEmpty() && row.get(1).equals("field.delim") ? " " : row.get(2);
                properties.putIfAbsent(
                        row.get(1),
                        ESCAPE.matcher(value)
                                .replaceAll(escape -> Matcher.quoteReplacement(unescaped(escape.group(1)))));
            }
        }
        return new HiveTable(
                database,
                name,
                columns,
                keys,
                details.getOrDefault("Location:", ""),
                details.getOrDefault("SerDe Library:", ""),
                details.getOrDefault("InputFormat:", ""),
                properties,
                details.getOrDefault("Num Buckets:", "").matches("[1-9]\\d*"));
    }

    private static String unescaped(String escape) {
        int control = "btnfr".indexOf(escape);
        return escape.length() > 1
                ? Character.toString(Integer.parseInt(escape.substring(1), 16))
                : control < 0 ? escape : "\b\t\n\f\r".substring(control, control + 1);
    }

    @Override
    public List<List<String>> partitions(HiveTable table) {
        return rows("SHOW PARTITIONS " + name(table)).stream()
                .map(row -> Catalog.values(row.get(0)))
                .toList();
    }

    @Override
    public Optional<HiveTable> partition(HiveTable table, List<String> values) {
        return partitions(table).contains(values)
                ? Optional.of(
                        describe(table.database(), table.name(), name(table) + spec(table, values), table.properties()))
                : Optional.empty();
    }

    @Override
    public void create(HiveTable table) {
        Function<List<Column>, String> declared = columns -> columns.stream()
                .map(column -> quote(column.name()) + " " + column.sqlType())
                .collect(joining(", ", " (", ")"));
        String properties = table.properties().entrySet().stream()
                .map(entry -> literal(entry.getKey()) + " = " + literal(entry.getValue()))
                .collect(joining(", ", " (", ")"));
        rows("CREATE EXTERNAL TABLE " + name(table) + declared.apply(table.columns())
                + (table.partitionKeys().isEmpty() ? "" : " PARTITIONED BY" + declared.apply(table.partitionKeys()))
                + " ROW FORMAT SERDE " + literal(table.serde()) + " WITH SERDEPROPERTIES" + properties
                + " STORED AS INPUTFORMAT " + literal(table.inputFormat()) + " OUTPUTFORMAT "
                + literal(table.storing().output) + " LOCATION " + literal(table.location()) + " TBLPROPERTIES"
                + properties);
    }

    /** Drops the table but keeps its files, which may already be those of the new table. */
    @Override
    public void drop(HiveTable table) {
        rows("ALTER TABLE " + name(table)
                + " SET TBLPROPERTIES ('EXTERNAL' = 'TRUE', 'external.table.purge' = 'false')");
        rows("DROP TABLE " + name(table));
    }

    @Override
    public void addPartition(HiveTable table, List<String> values, String location) {
        rows("ALTER TABLE " + name(table) + " ADD IF NOT EXISTS" + spec(table, values) + " LOCATION "
                + literal(location));
    }

    @Override
    public void outdate(HiveTable table, List<String> values) {
        rows("ALTER TABLE " + name(table) + spec(table, values) + " UPDATE STATISTICS SET ('numRows' = '-1')");
    }

    @Override
    public void close() throws IOException {
        try {
            connection.close();
        } catch (SQLException alreadyGone) {
            // Each statement has taken effect by itself.
        }
    }
}
