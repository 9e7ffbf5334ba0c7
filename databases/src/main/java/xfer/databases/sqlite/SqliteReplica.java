package xfer.databases.sqlite;

import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import xfer.api.database.Definitions;
import xfer.api.database.Site;
import xfer.api.database.Table;
import xfer.api.schema.Blueprint;
import xfer.databases.ddl.Clause;
import xfer.databases.ddl.ForeignKeyClause;
import xfer.databases.ddl.FreeNames;
import xfer.databases.ddl.Syntax;

/** Writes the statements that make tables in another SQLite file exactly as they are here: their own, with the names changed that have to be. */
record SqliteReplica(SqliteSession source, Definitions.Replica wanted, Site site, List<String> present) {
    private static final String INDEXES =
            "SELECT sql FROM sqlite_master WHERE type = 'index' AND tbl_name = ? COLLATE NOCASE ORDER BY rowid";

    Blueprint draft() throws SQLException {
        FreeNames names = FreeNames.at(site);
        wanted.names().values().forEach(names::take);
        List<Blueprint.NewTable> tables = new ArrayList<>();
        for (Table table : wanted.tables()) {
            String name = wanted.name(table.name());
            List<String> create = new ArrayList<>(List.of(create(table)));
            SqliteDefinitions.counter(source, table)
                    .ifPresent(last -> create.add(SqliteDrafter.counting(name, new BigInteger(last))));
            List<String> indexes = new ArrayList<>();
            for (String sql : source.strings(INDEXES, table.name())) {
                Clause index = Clause.of(Syntax.SQLITE, sql);
                int on = index.find("ON");
                indexes.add(renamed(renamed(index, on + 1, name), on - 1, names.of(name, index.value(on - 1)))
                        .sql());
            }
            tables.add(new Blueprint.NewTable(name, create, indexes, List.of(), List.of()));
        }
        return Blueprint.of(tables);
    }

    private Clause renamed(Clause statement, int at, String name) {
        return statement.value(at).equalsIgnoreCase(name)
                ? statement
                : statement.replacing(at, at + 1, source.quote(name));
    }

    private String create(Table table) throws SQLException {
        Clause create = SqliteDefinitions.statement(source, table);
        int open = create.find("(");
        List<String> items = new ArrayList<>();
        for (Clause item : create.inside(open).items()) {
            Clause kept = item;
            for (SqliteDefinitions.Spelled spelled : SqliteDefinitions.foreignKeys(item, present)) {
                String parent = spelled.key().parent();
                if (wanted.parents().contains(parent)) {
                    kept = renamed(kept, spelled.parent(), wanted.name(parent));
                } else if (present.contains(parent)) {
                    String columns = String.join(", ", spelled.key().columns());
                    ForeignKeyClause.omit(site, "the foreign key on " + columns, table.name());
                    kept = kept.replacing(spelled.from(), spelled.end(), "");
                }
            }
            if (kept.size() > 0) {
                items.add(kept.source().substring(kept.from(), kept.to()));
            }
        }
        return renamed(
                        create.replacing(open, create.after(open), "(" + String.join(",", items) + ")"),
                        2,
                        wanted.name(table.name()))
                .sql();
    }
}
