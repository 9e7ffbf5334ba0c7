package xfer.databases.mysql;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import xfer.api.database.Table;
import xfer.values.sql.Sql;

/** Finds the tables of one database by their exact names, any number of them in one query. */
record TableLookup(MySqlSession session, String database) {
    // The catalog's columns differ in their collations, which a union would refuse.
    private static final String PARTS = """
            SELECT table_name, 'type', 0, CONVERT(table_type USING utf8mb4) COLLATE utf8mb4_bin, FALSE FROM information_schema.tables WHERE @tables
            UNION ALL SELECT table_name, 'column', ordinal_position, CONVERT(column_name USING utf8mb4) COLLATE utf8mb4_bin, extra LIKE '%INVISIBLE%'
              FROM information_schema.columns WHERE @tables
            UNION ALL SELECT table_name, 'key', seq_in_index, CONVERT(column_name USING utf8mb4) COLLATE utf8mb4_bin, FALSE
              FROM information_schema.statistics WHERE @tables AND index_name = 'PRIMARY'
            ORDER BY 3""";

    private record Part(String table, String kind, String name, boolean invisible) {}

    /** The server compares the name as it does in any statement, so its own spelling may differ. */
    Optional<Table> one(String name) throws SQLException {
        return table(name, parts("table_name = ?", List.of(name)));
    }

    /** The tables that exist, by their names as the catalog spells them. */
    Map<String, Table> all(List<String> names) throws SQLException {
        return parts("table_name IN " + Sql.placeholders(names.size()), names).stream()
                .collect(groupingBy(Part::table))
                .entrySet()
                .stream()
                .flatMap(parts -> table(parts.getKey(), parts.getValue()).stream())
                .collect(toMap(Table::name, table -> table));
    }

    private List<Part> parts(String condition, List<String> names) throws SQLException {
        return session.query(
                PARTS.replace("@tables", "table_schema = ? AND " + condition),
                row -> new Part(row.getString(1), row.getString(2), row.getString(4), row.getBoolean(5)),
                Collections.nCopies(3, names).stream()
                        .flatMap(each -> Stream.concat(Stream.of(database), each.stream()))
                        .toArray(String[]::new));
    }

    private Optional<Table> table(String name, List<Part> parts) {
        Function<Predicate<Part>, List<String>> names =
                wanted -> parts.stream().filter(wanted).map(Part::name).toList();
        return names.apply(part -> part.kind().equals("type")).stream()
                .findFirst()
                .map(type -> new Table(
                                database,
                                name,
                                session.qualified(database, name),
                                type.contains("VIEW"),
                                names.apply(part -> part.kind().equals("column")),
                                names.apply(part -> part.kind().equals("key")),
                                null)
                        .hiding(names.apply(Part::invisible)));
    }
}
