package xfer.suites.copies;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import xfer.testkit.Dbms;

/** A table's own flags reach the child JVM, which reads a database through its JDBC driver. */
@Tag("hand-off")
@ParameterizedClass
@MethodSource("pairs")
class HandedOffTablesFileTest extends PairTest {
    static Stream<Arguments> pairs() {
        return available(Stream.of(List.of(Dbms.H2, Dbms.SQLITE)));
    }

    @Test
    void followsDeletionsAndNewColumns() throws Exception {
        numbers(5);
        Path file = write(
                "tables.yaml", "t: {incremental: append, check-column: id, delete-missing: true, where: id > 1}\n");
        copy("--tables-file", file).succeeded();
        db.execute("DELETE FROM t WHERE id = 3; ALTER TABLE t ADD extra int DEFAULT 7; INSERT INTO t VALUES (6, 0, 8)");
        assertThat(copy("--tables-file", file).succeeded().err()).contains("1 deleted", "added in the source: EXTRA");
        assertThat(target.rows("SELECT id, extra FROM t ORDER BY 1")).containsExactly("2\t7", "4\t7", "5\t7", "6\t8");
    }
}
