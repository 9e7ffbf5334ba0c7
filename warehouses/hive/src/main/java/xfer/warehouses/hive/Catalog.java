package xfer.warehouses.hive;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import xfer.values.text.Names;

/** What xfer asks of Hive, through its metastore or through HiveServer2. Rows never pass through it. */
interface Catalog extends Closeable {
    /** Makes the database if it is missing, and returns its folder. */
    String database(String name) throws IOException;

    Optional<HiveTable> table(String database, String name) throws IOException;

    /** Each partition's values. */
    List<List<String>> partitions(HiveTable table) throws IOException;

    /** The partition as a table of its own, since its folder and its format may differ from the table's. */
    Optional<HiveTable> partition(HiveTable table, List<String> values) throws IOException;

    void create(HiveTable table) throws IOException;

    void drop(HiveTable table) throws IOException;

    void addPartition(HiveTable table, List<String> values, String location) throws IOException;

    /** Keeps Hive from answering out of statistics that new files have outdated. With no values it means the table. */
    void outdate(HiveTable table, List<String> values) throws IOException;

    /** From a name such as "day=2024-05-01/site=a%2Fb". */
    static List<String> values(String partitionName) {
        return Stream.of(partitionName.split("/"))
                .map(part -> Names.percentDecoded(part.substring(part.indexOf('=') + 1)))
                .toList();
    }
}
