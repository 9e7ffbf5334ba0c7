package xfer.engine.schemas;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import xfer.api.Run;
import xfer.api.database.Endpoint;
import xfer.api.database.Sampler;
import xfer.api.database.Selected;
import xfer.api.database.Selection;
import xfer.api.database.Session;
import xfer.api.database.Table;
import xfer.values.sql.Sql;
import xfer.values.sql.SqlText;
import xfer.values.text.Names;

/** A table or a query to read, with the rows that are selected from it. */
public record Relation(String name, Selection selection, Definition definition) {
    /** What the user named or wrote. */
    public sealed interface Definition {}

    /** A table or a view. */
    public record Named(Table table) implements Definition {}

    /** The user's query, with $CONDITIONS still in it. */
    public record Query(String template) implements Definition {}

    public static final String CONDITIONS = "$CONDITIONS";

    private static final Pattern QUALIFIED = Pattern.compile("[^\\s().]+\\.([^\\s().]+)");

    public static List<Relation> of(ReadRequest request, Session session, Run run) throws SQLException {
        if (request.scope() instanceof ReadRequest.Query query) {
            session.confine(query.sql());
            return List.of(
                    new Relation("query", Selection.of(derived(query.sql(), "1 = 1", session)), new Query(query.sql()))
                            .filtered(request));
        }
        if (request.scope() instanceof ReadRequest.OneTable one) {
            return List.of(
                    of(one.name(), session.table(request.schema(), one.name())).filtered(request));
        }
        return new AllTables(session, request.schema(), run).of((ReadRequest.Many) request.scope());
    }

    public static Relation of(String name, Table table) {
        return new Relation(name, Selection.of(table.rows()), new Named(table));
    }

    /** Empty for a query. */
    public Optional<Table> table() {
        return definition instanceof Named named ? Optional.of(named.table()) : Optional.empty();
    }

    /** A table's name as its catalog spells it, and with no schema. */
    public String ownName() {
        return table().map(Table::name).orElse(name);
    }

    /** What Sqoop calls the class of its records. */
    public String recordName() {
        return table().isEmpty() ? "QueryResult" : name.replace('.', '_');
    }

    /** Empty for a table. */
    public Optional<String> template() {
        return definition instanceof Query query ? Optional.of(query.template()) : Optional.empty();
    }

    /** Without the rows of the tables that inherit from this one. */
    public Relation ownRows(Session session) throws SQLException {
        if (!(definition instanceof Named named)) {
            return this;
        }
        Table own = session.ownRows(named.table());
        return new Relation(name, new Selection(own.rows(), selection.filters()), new Named(own));
    }

    /** All the SQL that the user wrote for it, which {@link Sampler#estimate} checks. */
    public String written(@Nullable String splitBy) {
        String from = template()
                .map(Sql::enclosed)
                .or(() -> table().filter(Table::view).map(Table::sql))
                .orElse("\"?\"");
        return new Selection(from, selection.filters()).select(splitBy == null ? "1" : Sql.enclosed(splitBy));
    }

    public Relation filtered(ReadRequest request) {
        return request.where() == null || request.where().isBlank() ? this : and(Sql.enclosed(request.where()));
    }

    public Relation and(String filter) {
        return new Relation(name, selection.and(filter), definition);
    }

    /** The columns that SELECT * leaves out, and that the user has not asked for. */
    public List<String> invisible(ReadRequest request) {
        return request.columns().isEmpty() ? invisible() : List.of();
    }

    public List<String> invisible() {
        return table().map(Table::invisible).orElse(List.of());
    }

    public List<String> primaryKey() {
        return table().map(Table::primaryKey).orElse(List.of());
    }

    /** The relation as a manifest names it. */
    public String origin(Endpoint endpoint) {
        return endpoint.address() + " " + table().map(Table::rows).orElse("query");
    }

    /** Whether rows of this origin are a table's own, without its children's. */
    public static boolean isOwnRows(String origin) {
        return origin.matches("(?s)\\S+ " + Table.ONLY + ".*");
    }

    /** The column of this name, which may carry a table's alias. */
    public static Optional<String> find(String name, List<String> names) {
        Matcher qualified = QUALIFIED.matcher(name);
        return Names.find(name, names)
                .or(() -> qualified.matches() ? Names.find(qualified.group(1), names) : Optional.empty());
    }

    /** The query as something that may follow FROM, with the condition in the place of $CONDITIONS. */
    public static String derived(String template, String condition, Session session) {
        String query = Sql.bare(template).replace(CONDITIONS, "(" + condition + ")");
        return Sql.enclosed(SqlText.of(query).ordered() ? session.sampler().keepingOrder(query) : query) + " q";
    }

    /** The names of the columns that can be selected. */
    public List<String> columnNames(Session session) throws SQLException {
        return definition instanceof Named named
                ? named.table().columns()
                : session.describe(selection.select("*")).stream()
                        .map(Selected::name)
                        .toList();
    }

    /** Describes only the named columns: the user may have no right to the others. */
    public List<Selected> describe(List<String> names, Session session) throws SQLException {
        return session.describe(
                Selection.of(selection.from()).select(names.isEmpty() ? "*" : session.each(names, "@", ", ")));
    }
}
