package xfer.codegen;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import xfer.values.text.Lists;
import xfer.values.text.Names;

/** Data access on plain JDBC. A query gets only the reading part, and a table with no key has no methods that need one. */
final class DaoSource {
    private static final String THROWS = " throws «java.sql.SQLException» ";

    private final Model model;
    private final String record;
    private final SourceText source;
    private final List<Model.Property> stored;

    private DaoSource(Model model) {
        this.model = model;
        this.record = model.record();
        this.stored = model.properties().stream()
                .filter(property -> !property.column().generated())
                .toList();
        this.source = new SourceText(
                model,
                "public final class " + model.dao(),
                "Access to the rows of " + record + ". The caller owns the connection and its transactions.");
    }

    static String of(Model model) {
        return new DaoSource(model).build();
    }

    private String build() {
        List<Model.Property> key = model.key();
        List<Model.Property> changed =
                stored.stream().filter(property -> !key.contains(property)).toList();
        String from = model.source().source();
        String byKey = " WHERE " + each(key, " = ?", " AND ");
        constant("SELECT", SourceText.literal("SELECT " + each(model.properties(), "", ", ") + " FROM " + from));
        if (!key.isEmpty()) {
            constant("BY_KEY", SourceText.literal(byKey));
        }
        if (model.source().table()) {
            constant(
                    "INSERT",
                    SourceText.literal("INSERT INTO " + from + " (" + each(stored, "", ", ") + ")"
                            + model.source().keepingIdentity() + " VALUES ("
                            + String.join(", ", Collections.nCopies(stored.size(), "?")) + ")"));
        }
        if (!key.isEmpty() && !changed.isEmpty()) {
            constant(
                    "UPDATE",
                    SourceText.literal("UPDATE " + from + " SET " + each(changed, " = ?", ", ")) + " + BY_KEY");
        }
        if (!key.isEmpty()) {
            constant("DELETE", SourceText.literal("DELETE FROM " + from) + " + BY_KEY");
        }
        source.add("private static final int BATCH_SIZE = 1000;");
        source.add("private final «java.sql.Connection» connection;");
        source.add("public " + model.dao() + "(«java.sql.Connection» connection) { this.connection = connection; }");
        addStream();
        if (model.source().table()) {
            addInserts();
        }
        if (!key.isEmpty()) {
            addKeyed(key, changed);
        }
        source.add("private static " + record + " read(«java.sql.ResultSet» row)" + THROWS + "{" + record
                + " item = new " + record + "();" + model.fromRow(property -> "item." + property.setter() + "(@);")
                + " return item; }");
        source.addIfCalled("orNull", RecordSource.OR_NULL);
        return source.print();
    }

    private static String each(List<Model.Property> properties, String suffix, String separator) {
        return properties.stream()
                .map(property -> property.column().reference() + suffix)
                .collect(joining(separator));
    }

    private void constant(String name, String value) {
        source.add("private static final «java.lang.String» " + name + " = " + value + ";");
    }

    private static String prepared(String sql, String body) {
        return "{ try («java.sql.PreparedStatement» statement = this.connection.prepareStatement(" + sql + ")) {" + body
                + "} }";
    }

    private void addStream() {
        source.add(
                "All rows, fetched as they are needed. Close the stream. PostgreSQL's driver streams only with autocommit off, and MySQL's with useCursorFetch.",
                """
            public «java.util.stream.Stream»<ROW> streamAll() throws «java.sql.SQLException» {
                «java.sql.Statement» statement = connection.createStatement();
                try {
                    statement.setFetchSize(BATCH_SIZE);
                    «java.sql.ResultSet» rows = statement.executeQuery(SELECT);
                    return «java.util.stream.Stream».iterate(next(rows), «java.util.Objects»::nonNull, last -> next(rows)).onClose(() -> close(statement));
                } catch («java.sql.SQLException» | «java.lang.RuntimeException» e) {
                    statement.close();
                    throw e;
                }
            }""".replace("ROW", record));
        source.add(
                "private static " + record
                        + " next(«java.sql.ResultSet» rows) { try { return rows.next() ? read(rows) : null; } catch («java.sql.SQLException» e) { throw new «java.lang.IllegalStateException»(e); } }");
        source.add(
                "private static void close(«java.sql.Statement» statement) { try { statement.close(); } catch («java.sql.SQLException» e) { throw new «java.lang.IllegalStateException»(e); } }");
    }

    private void addInserts() {
        source.add("public void insert(" + record + " item)" + THROWS
                + prepared("INSERT", "bindInsert(statement, item); statement.executeUpdate();"));
        source.add(
                "Sends the rows in batches.",
                "public void insertAll(«java.lang.Iterable»<? extends " + record + "> items)" + THROWS
                        + prepared("INSERT", """
            int pending = 0;
            for (ROW item : items) {
                bindInsert(statement, item);
                statement.addBatch();
                if (++pending == BATCH_SIZE) { statement.executeBatch(); pending = 0; }
            }
            if (pending > 0) { statement.executeBatch(); }""".replace("ROW", record)));
        source.add("private static void bindInsert(«java.sql.PreparedStatement» statement, " + record + " item)"
                + THROWS + "{" + Model.bindAll(stored, DaoSource::ofItem) + "}");
    }

    private static String ofItem(Model.Property property) {
        return "item." + property.getter() + "()";
    }

    private void addKeyed(List<Model.Property> key, List<Model.Property> changed) {
        Set<String> taken = new HashSet<>(Set.of("statement", "rows", "SELECT", "BY_KEY", "DELETE"));
        Map<Model.Property, String> names = new LinkedHashMap<>();
        key.forEach(property -> names.put(property, Names.unique(property.field(), taken)));
        String parameters = key.stream()
                .map(property -> property.type().type() + " " + names.get(property))
                .collect(joining(", ", "(", ")"));
        String bindKey = Model.bindAll(key, property -> requireNonNull(names.get(property)));
        source.add(
                "public «java.util.Optional»<" + record + "> findByKey" + parameters + THROWS
                        + prepared(
                                "SELECT + BY_KEY",
                                bindKey
                                        + "try («java.sql.ResultSet» rows = statement.executeQuery()) { return rows.next() ? «java.util.Optional».of(read(rows)) : «java.util.Optional».empty(); }"));
        if (!changed.isEmpty()) {
            source.add(
                    "Returns whether a row has the item's key.",
                    "public boolean update(" + record + " item)" + THROWS
                            + prepared(
                                    "UPDATE",
                                    Model.bindAll(Lists.concat(changed, key), DaoSource::ofItem)
                                            + "return statement.executeUpdate() > 0;"));
        }
        source.add(
                "Returns whether a row had the key.",
                "public boolean delete" + parameters + THROWS
                        + prepared("DELETE", bindKey + "return statement.executeUpdate() > 0;"));
    }
}
