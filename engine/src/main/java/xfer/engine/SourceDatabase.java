package xfer.engine;

import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import xfer.core.data.RowSource;
import xfer.core.db.Session;
import xfer.core.db.Table;
import xfer.core.load.Loader;
import xfer.core.plan.Landing;

/** Answers a landing's questions about the source. */
record SourceDatabase(Session session, Input input, Projection projection, ZoneId zone) implements Landing.Database {
    @Override
    public RowSource rows(List<Integer> columns) {
        return projection
                .picked(columns, columns.stream().map(projection.written()::get).toList())
                .rows(session, input.selection(), zone);
    }

    @Override
    public boolean nullable(String column) throws SQLException {
        Table table = input.table();
        return table == null
                || session.loader().columns(table).stream()
                        .noneMatch(own -> own.name().equals(column) && own.is(Loader.Trait.NOT_NULL));
    }
}
