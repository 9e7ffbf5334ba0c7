package xfer.databases.mysql;

import java.sql.SQLException;
import java.util.List;
import xfer.api.database.BulkWriter;
import xfer.api.database.Counts;
import xfer.api.database.Load;
import xfer.api.database.Segment;
import xfer.values.Printer;

/** Inserts by LOAD DATA. After any warning it takes that back and uses INSERT, which refuses what LOAD DATA would change. */
record LoadDataWriter(LoadData load, BulkWriter statements) implements BulkWriter {
    /** Below this, a statement is as quick, and gives errors directly. */
    static final int MIN_ROWS = 64;

    static BulkWriter inserting(MySqlSession session, Load load, Printer instants, BulkWriter statements)
            throws SQLException {
        // LOAD DATA makes up a value for a required column that is left out.
        List<String> required = load.names().containsAll(load.target().columns())
                        && !load.target().columns().isEmpty()
                ? List.of()
                : session.strings(
                        "SELECT column_name FROM information_schema.columns WHERE table_schema = ? AND table_name = ?"
                                + " AND is_nullable = 'NO' AND column_default IS NULL AND extra NOT REGEXP 'auto_increment|GENERATED'",
                        load.target().schema(),
                        load.target().name());
        return load.names().containsAll(required)
                ? new LoadDataWriter(
                        new LoadData(session, "INTO TABLE " + load.target().sql(), load.columns(), instants),
                        statements)
                : statements;
    }

    @Override
    public Counts write(Segment rows) throws SQLException {
        return rows.count() >= MIN_ROWS && load.run(rows) >= 0
                ? Counts.ofInserted(rows.count())
                : statements.write(rows);
    }
}
