package xfer.engine;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import xfer.core.data.Column;
import xfer.core.data.Kind;
import xfer.core.db.Database;
import xfer.core.db.Description;
import xfer.core.db.Session;
import xfer.core.db.Table;
import xfer.core.load.Loader;

/** Describes a table or a query in the types of an import. */
record Describer(Engine engine) {
    Description run(ImportRequest request) throws SQLException {
        try (Session session = engine.connect(Database.Access.READ)) {
            Input input = Input.of(request.source(), session, engine.run()).get(0);
            Table table = input.table();
            List<Column> columns = Projection.of(
                            input,
                            request,
                            engine.plugins().format(request.layout().format()),
                            request.layout().sqoopTypes(),
                            session)
                    .written();
            Map<String, String> comments = new HashMap<>();
            List<String> generated = List.of();
            if (table != null) {
                generated = session.loader().columns(table).stream()
                        .filter(column -> column.is(Loader.Trait.GENERATED))
                        .map(Loader.TargetColumn::name)
                        .toList();
                comments = session.comments(table);
            }
            boolean inferring = engine.endpoint().url().startsWith("jdbc:postgresql:");
            List<Description.Field> fields = new ArrayList<>();
            for (Column column : columns) {
                fields.add(new Description.Field(
                        column,
                        session.quote(column.name()),
                        comments.getOrDefault(column.name(), ""),
                        generated.contains(column.name()),
                        inferring
                                && column.kind() == Kind.STRING
                                && !column.sqlType().matches("text|varchar|bpchar")));
            }
            // With no schema typed, the code works in whichever the connection has.
            String source = table == null
                            || request.source().schema() != null
                            || !table.name().equalsIgnoreCase(input.name())
                    ? input.selection().from()
                    : session.quote(table.name());
            return new Description(
                    table == null ? "QueryResult" : input.name(),
                    source,
                    table != null,
                    fields,
                    input.primaryKey(),
                    session.loader().keepingIdentity());
        }
    }
}
