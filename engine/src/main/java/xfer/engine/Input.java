package xfer.engine;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import xfer.core.Names;
import xfer.core.Run;
import xfer.core.db.Endpoint;
import xfer.core.db.Selected;
import xfer.core.db.Selection;
import xfer.core.db.Session;
import xfer.core.db.Sql;
import xfer.core.db.SqlText;
import xfer.core.db.Table;
import xfer.core.file.Manifest;

/**
 * A table or a query to import.
 *
 * @param template the user's query, with $CONDITIONS still in it
 */
record Input(
        String name,
        Selection selection,
        @Nullable Table table,
        @Nullable String template) {
    static final String CONDITIONS = "$CONDITIONS";

    private static final Pattern QUALIFIED = Pattern.compile("[^\\s().]+\\.([^\\s().]+)");

    static List<Input> of(ImportRequest.Source source, Session session, Run run) throws SQLException {
        if (source.query() != null) {
            session.confine(SqlText.of(source.query()));
            return List.of(filtered(
                    new Input("query", Selection.of(derived(source.query(), "1 = 1", session)), null, source.query()),
                    source));
        }
        if (source.table() != null) {
            return List.of(filtered(of(source.table(), session.table(source.schema(), source.table())), source));
        }
        return new AllTables(session, source.schema(), run).except(source.excluded());
    }

    static Input of(String name, Table table) {
        return new Input(name, Selection.of(table.rows()), table, null);
    }

    /** Without the rows of the tables that inherit from this one. */
    Input ownRows(Session session) throws SQLException {
        Table own = table == null ? null : session.ownRows(table);
        return own == null ? this : new Input(name, new Selection(own.rows(), selection.filters()), own, null);
    }

    /** All that the user wrote of it, for {@link Sampler#estimate}. */
    SqlText written(@Nullable String splitBy) {
        return SqlText.of(new Selection(
                        template != null
                                ? Sql.enclosed(template)
                                : table != null && table.view() ? table.sql() : "\"?\"",
                        selection.filters())
                .select(splitBy == null ? "1" : Sql.enclosed(splitBy)));
    }

    private static Input filtered(Input input, ImportRequest.Source source) {
        return source.where() == null || source.where().isBlank() ? input : input.and(Sql.enclosed(source.where()));
    }

    Input and(String filter) {
        return new Input(name, selection.and(filter), table, template);
    }

    List<String> primaryKey() {
        return table == null ? List.of() : table.primaryKey();
    }

    /** As a manifest names it. */
    String source(Endpoint endpoint) {
        return endpoint.address() + " " + (table == null ? "query" : table.rows());
    }

    /** Whether the manifest is that of a table's own rows, without its children's. */
    static boolean isOwnRows(@Nullable Manifest manifest) {
        return manifest != null && manifest.source().matches("(?s)\\S+ " + Table.ONLY + ".*");
    }

    /** The column of this name, which may carry a table's alias. */
    static Optional<String> find(String name, List<String> names) {
        Matcher qualified = QUALIFIED.matcher(name);
        return Names.find(name, names, Function.identity())
                .or(() -> qualified.matches()
                        ? Names.find(qualified.group(1), names, Function.identity())
                        : Optional.empty());
    }

    /** The query as something that may follow FROM, with the condition in the place of $CONDITIONS. */
    static String derived(String template, String condition, Session session) {
        String query = Sql.bare(template).replace(CONDITIONS, "(" + condition + ")");
        return Sql.enclosed(SqlText.of(query).ordered() ? session.sampler().keepingOrder(query) : query) + " q";
    }

    /** The names of the columns that can be selected. */
    List<String> columnNames(Session session) throws SQLException {
        return table != null
                ? table.columns()
                : session.describe(selection.select("*")).stream()
                        .map(Selected::name)
                        .toList();
    }

    /** Describes only the named columns: the user may have no right to the others. */
    List<Selected> describe(List<String> names, Session session) throws SQLException {
        return session.describe(
                Selection.of(selection.from()).select(names.isEmpty() ? "*" : session.each(names, "@", ", ")));
    }
}
