package xfer.engine.operations;

import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import xfer.api.data.Column;
import xfer.api.database.Database;
import xfer.api.database.Description;
import xfer.api.database.Session;
import xfer.api.database.SessionPool;
import xfer.api.database.Table;
import xfer.api.file.Layout;
import xfer.engine.pipeline.Engine;
import xfer.engine.schemas.Projection;
import xfer.engine.schemas.ReadRequest;
import xfer.engine.schemas.Relation;

/** Describes a table or a query in the types of an import. */
public record Describe(ReadRequest read, Layout layout) implements Operation {
    @Override
    public boolean hasUsersSql() {
        return read.hasUsersSql(null);
    }

    @Override
    public Report run(Engine engine, PrintWriter out) throws SQLException {
        try (SessionPool pool = engine.pool(Database.Access.READ, 1);
                SessionPool.Loan loan = pool.borrow()) {
            Session session = loan.session();
            Relation relation = Relation.of(read, session, engine.run()).get(0);
            Table table = relation.table().orElse(null);
            List<Column> columns = Projection.of(relation, read, engine.format(layout), layout, session)
                    .written();
            List<String> generated =
                    table == null ? List.of() : session.catalog().generated(table);
            Map<String, String> comments = table == null ? Map.of() : session.comments(table);

            List<Description.Field> fields = new ArrayList<>();
            for (Column column : columns) {
                fields.add(new Description.Field(
                        column,
                        session.quote(column.name()),
                        comments.getOrDefault(column.name(), ""),
                        generated.contains(column.name()),
                        session.infersTypeOf(column)));
            }
            // The source is not qualified unless the user named a schema, so that the generated code works in whichever
            // the connection has.
            String source =
                    table == null || read.schema() != null || !table.name().equalsIgnoreCase(relation.name())
                            ? relation.selection().from()
                            : session.quote(table.name());
            return new Report.Described(new Description(
                    table == null ? "QueryResult" : relation.name(),
                    source,
                    table != null,
                    fields,
                    relation.primaryKey(),
                    session.loader().keepingIdentity()));
        }
    }
}
