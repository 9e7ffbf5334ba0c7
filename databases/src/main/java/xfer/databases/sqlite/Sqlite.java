package xfer.databases.sqlite;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import org.sqlite.JDBC;
import org.sqlite.SQLiteOpenMode;
import xfer.api.database.Database;
import xfer.api.database.Endpoint;
import xfer.databases.jdbc.JdbcSession;

/** SQLite, through sqlite-jdbc. */
public final class Sqlite implements Database {
    @Override
    public boolean accepts(Endpoint endpoint) {
        return endpoint.url().startsWith("jdbc:sqlite:");
    }

    @Override
    public SqliteSession connect(Endpoint endpoint, Access access) throws SQLException {
        endpoint.setting(Endpoint.SCHEMA).ifPresent(SqliteSession::requireMain);
        // Reading never creates the file: a mistyped path would look like an empty database.
        // NOMUTEX is safe, since the driver already locks the connection for each call.
        int mode = SQLiteOpenMode.OPEN_URI.flag
                | SQLiteOpenMode.NOMUTEX.flag
                | (access == Access.READ
                        ? SQLiteOpenMode.READONLY.flag
                        : SQLiteOpenMode.READWRITE.flag | SQLiteOpenMode.CREATE.flag);
        Optional<Path> made = Optional.of(
                        endpoint.url().replaceFirst("^jdbc:sqlite:", "").replaceFirst("(?s)\\?.*", ""))
                .filter(path -> access == Access.LOAD && !path.matches("(?s)|(file)?:.*"))
                .map(Path::of)
                .filter(path -> Files.notExists(path, LinkOption.NOFOLLOW_LINKS));
        Connection connection = JdbcSession.connect(
                new JDBC(),
                endpoint,
                Map.of(
                        "open_mode",
                        Integer.toString(mode),
                        "busy_timeout",
                        "10000",
                        "jdbc.get_generated_keys",
                        "false"));
        return JdbcSession.prepared(
                new SqliteSession(connection, () -> connect(endpoint, access), made),
                session -> connection.setAutoCommit(access == Access.EVAL));
    }
}
