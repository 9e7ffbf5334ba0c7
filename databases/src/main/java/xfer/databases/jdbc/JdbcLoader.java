package xfer.databases.jdbc;

import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import xfer.api.database.Counts;
import xfer.api.database.Load;
import xfer.api.database.Loader;
import xfer.api.database.Selection;
import xfer.api.database.Table;

/** What the loaders of all databases do in standard SQL. */
public interface JdbcLoader extends Loader {
    JdbcSession session();

    /** {@link #apply} for an update or an upsert. */
    default Counts update(Load load, Selection rows, String order, long records) throws SQLException {
        throw new SQLFeatureNotSupportedException("this database has no update from a staging table");
    }

    @Override
    default Counts apply(Load load, Selection rows, String order, long records) throws SQLException {
        if (load.action() != Load.Action.INSERT) {
            return update(load, rows, order, records);
        }
        String names = session().each(load.names(), "@", ", ");
        session()
                .execute("INSERT INTO " + load.target().sql() + " (" + names + ")" + keepIdentity(load) + " "
                        + rows.select(names));
        return Counts.ofInserted(records);
    }

    @Override
    default void deleteAll(Table table) throws SQLException {
        session().execute("DELETE FROM " + table.rows());
    }
}
