package xfer.cli;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.sqlite.SQLiteConfig;

/** A SQLite file, with the ids 1 to 4 in table t and an empty table named copy. */
final class SampleDatabase {
    private SampleDatabase() {}

    /** Returns its URL. */
    static String createIn(Path folder) throws SQLException {
        String url = "jdbc:sqlite:" + folder.resolve("sample.db");
        SQLiteConfig unsynced = new SQLiteConfig();
        unsynced.setSynchronous(SQLiteConfig.SynchronousMode.OFF);
        try (Connection connection = unsynced.createConnection(url);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(
                    "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3), (4); CREATE TABLE copy (id int PRIMARY KEY)");
        }
        return url;
    }
}
