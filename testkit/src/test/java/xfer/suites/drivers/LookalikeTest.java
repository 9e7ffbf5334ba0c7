package xfer.suites.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.sql.PreparedStatement;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import xfer.suites.support.ContractTest;
import xfer.testkit.Dbms;
import xfer.testkit.Deployment;
import xfer.testkit.Output;
import xfer.testkit.Server;

/** The generic path through the bundled drivers, for servers that only speak their protocols. The real ones stand in for those. */
@Tag("hand-off")
class LookalikeTest extends ContractTest {
    private static final List<String> GENERIC =
            List.of("--connection-manager", "org.apache.sqoop.manager.GenericJdbcManager");

    protected static Stream<Deployment> deployments() {
        return Deployment.all()
                .filter(each -> each.setup() == Server.Setup.PLAIN
                        && EnumSet.of(Dbms.POSTGRESQL, Dbms.MARIADB, Dbms.REAL_MYSQL)
                                .contains(each.dbms()));
    }

    @Test
    void rowsGoOutAndComeBackThroughPlainJdbc() throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, k varchar(9), f real, at " + timestampType()
                + ", d decimal(9,2))");
        try (PreparedStatement insert = db.connection()
                .prepareStatement("INSERT INTO t VALUES (?, ?, 1.2345678, '2021-03-04 05:06:07.123456', 1.5)")) {
            for (int id = 1; id <= 20; id++) {
                insert.setInt(1, id);
                insert.setString(2, id + "\\");
                insert.execute();
            }
        }
        List<String> expected = lines();
        assertThat(importing("--table", "t", "--split-by", "k", GENERIC)
                        .succeeded()
                        .err())
                .contains("shares no snapshot");
        assertSameLines(Output.lines(out), expected);
        exporting("t", "out", "--replace", GENERIC).succeeded();
        exporting("t", "out", "--update-key", "id", GENERIC).succeeded();
        assertSameLines(lines(), expected);
        assertThat(run("import", "--table t --incremental lastmodified --check-column at", GENERIC)
                        .succeeded()
                        .err())
                .contains("Retrieved 20 records.");
    }

    @Test
    void aServerThatExportsNoSnapshotIsPointedThere() throws Exception {
        assumeTrue(dbms == Dbms.POSTGRESQL, "only its functions can be taken away");
        numbers(3);
        db.execute("ALTER FUNCTION pg_export_snapshot RENAME TO gone");
        importing(
                        "--table",
                        "t",
                        advice(importing("--table", "t").failed(1, "pg_export_snapshot"), "--connection-manager"))
                .succeeded();
        assertSameLines(ids(), range(1, 3));
    }
}
