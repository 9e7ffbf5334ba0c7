package xfer.databases.sqlite;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import xfer.api.data.Kind;
import xfer.api.database.Site;
import xfer.api.database.Table;
import xfer.api.schema.Alteration;
import xfer.databases.ddl.Clause;
import xfer.databases.ddl.Drafter;
import xfer.values.sql.Sql;
import xfer.values.text.Lists;

/**
 * The statements that change tables in SQLite, whose ALTER TABLE can only add a column. For the rest they edit the table's own
 * statement, as SQLite's manual allows for changes that leave the stored rows valid.
 */
record SqliteAlterations(SqliteSession session, Site site, SqliteDrafter drafter) {
    /** The words that may follow a column's type. */
    private static final List<String> AFTER_TYPE = List.of(
            "CONSTRAINT",
            "PRIMARY",
            "NOT",
            "NULL",
            "UNIQUE",
            "CHECK",
            "DEFAULT",
            "COLLATE",
            "REFERENCES",
            "GENERATED",
            "AS");

    List<String> statements(List<Alteration> alterations) throws SQLException {
        List<String> before = new ArrayList<>();
        List<String> edits = new ArrayList<>();
        List<String> after = new ArrayList<>();
        for (Alteration alteration : alterations) {
            Table table = session.table(null, alteration.table());
            Clause create = SqliteDefinitions.statement(session, table);
            List<Clause> items = create.body();
            StringBuilder sql = new StringBuilder(create.source());
            // From the last, so that the others keep their places.
            for (int i = table.columns().size() - 1; i >= 0; i--) {
                Clause column = edited(table, table.columns().get(i), items.get(i), alteration);
                sql.replace(
                        items.get(i).from(), items.get(i).to(), column.source().substring(column.from(), column.to()));
            }
            if (!create.source().contentEquals(sql)) {
                edits.add("UPDATE sqlite_master SET sql = " + Sql.literal(sql.toString())
                        + " WHERE type = 'table' AND name = " + Sql.literal(table.name()));
            }
            // A row from before its column was added stores no value for it, and shows the default.
            before.addAll(storingAgain(table, alteration.columns(Alteration.Step.DROP_DEFAULT)));
            // A decimal that is too long for a double is kept as text.
            after.addAll(storingAgain(
                    table,
                    alteration.columns(Alteration.Step.WIDEN).stream()
                            .filter(name ->
                                    alteration.wanted().column(name).type().kind() == Kind.DECIMAL
                                            && type(alteration, name).equals("TEXT")
                                            && !table.primaryKey().contains(name))
                            .toList()));
            alteration
                    .columns(Alteration.Step.ADD)
                    .forEach(name -> after.add("ALTER TABLE " + table.sql() + " ADD " + session.quote(name) + " "
                            + drafter.type(alteration.wanted().column(name))));
        }
        if (!edits.isEmpty()) {
            before.add("PRAGMA writable_schema = ON");
            before.addAll(edits);
            before.add("PRAGMA schema_version = " + (session.number("PRAGMA schema_version") + 1));
            before.add("PRAGMA writable_schema = RESET");
        }
        return Lists.concat(before, after);
    }

    private List<String> storingAgain(Table table, List<String> columns) {
        return Drafter.together(
                "UPDATE " + table.sql() + " SET ",
                columns.stream()
                        .map(name -> session.each(List.of(name), "@ = @", ""))
                        .toList());
    }

    /** Without a collation, since the column keeps the one that its indexes were built by. */
    private String type(Alteration alteration, String name) {
        return drafter.type(alteration.wanted().column(name)).replaceFirst(" COLLATE .*", "");
    }

    private Clause edited(Table table, String name, Clause item, Alteration alteration) {
        Clause column = item;
        int value = column.all("DEFAULT").stream()
                .filter(at -> !item.has(at - 1, "SET"))
                .findFirst()
                .orElse(-1);
        if (alteration.has(name, Alteration.Step.DROP_DEFAULT) && value > 0) {
            boolean signed = column.has(value + 1, "-") || column.has(value + 1, "+");
            column = column.replacing(value, column.after(value + (signed ? 2 : 1)), "");
        }
        int required = column.find("NOT NULL");
        if (alteration.has(name, Alteration.Step.ALLOW_NULL) && required > 0) {
            column = column.replacing(required, required + (column.has(required + 2, "ON CONFLICT") ? 5 : 2), "");
        }
        if (!alteration.has(name, Alteration.Step.WIDEN)) {
            return column;
        }
        // The type of a key of numbers decides how the rows are stored.
        if (table.primaryKey().contains(name)
                && alteration.wanted().column(name).type().kind() != Kind.STRING) {
            site.omit("the wider type of key column " + name, table.name());
            return column;
        }
        int end = AFTER_TYPE.stream().map(column::find).filter(at -> at > 0).reduce(column.size(), Math::min);
        return end == 1 ? column : column.replacing(1, end, type(alteration, name));
    }
}
