package xfer.suites.databases;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;

/** PgBouncer in transaction mode lends each connection to the next client as it was left. */
@Tag("further-servers")
@Tag("server")
class PoolerTest extends CommandTest {
    @Override
    protected Dbms dbms() {
        return Dbms.POSTGRESQL;
    }

    @Override
    protected Server.Setup setup() {
        return Server.Setup.POOLED;
    }

    @Test
    void everyRunWorksAndLeavesNothingBehind() throws Exception {
        db.execute("CREATE SCHEMA sales; CREATE TABLE sales.t (id int PRIMARY KEY, v int)");
        write("in", records(1, 300, "1"));
        for (int round = 0; round < 3; round++) {
            exporting("sales.t", "in", "--replace").succeeded();
            exporting("sales.t", "in", "--update-key", "id", "--no-atomic").succeeded();
        }
        importing("--schema", "sales", "--query", "SELECT id FROM t WHERE $CONDITIONS", "--split-by", "id")
                .succeeded();
        assertSameLines(Output.lines(out), range(1, 300));
        run("eval", "--schema sales -e", "DELETE FROM t").succeeded();
        assertThat(db.number("SELECT count(*) FROM sales.t")).isZero();
        try (Connection next =
                DriverManager.getConnection(db.url() + "?prepareThreshold=0", Server.USER, Server.PASSWORD)) {
            for (int turn = 0; turn < 10; turn++) {
                // The pooler itself sets these four for each client.
                assertThat(
                                TestDatabase.rows(
                                        next,
                                        "SELECT name FROM pg_prepared_statements UNION ALL SELECT name FROM pg_settings WHERE source = 'session'"
                                                + " AND lower(name) NOT IN ('application_name', 'timezone', 'datestyle', 'client_encoding')"))
                        .isEmpty();
            }
        }
    }
}
