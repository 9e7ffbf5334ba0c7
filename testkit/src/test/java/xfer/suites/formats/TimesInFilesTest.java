package xfer.suites.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;

/** Times whose meaning depends on a zone, on their way from a typed file into a column that has none. */
@Tag("process")
class TimesInFilesTest extends CommandTest {
    @Override
    protected Dbms dbms() {
        return Dbms.POSTGRESQL;
    }

    @ParameterizedTest
    @ValueSource(strings = {"--as-parquetfile", "--as-avrodatafile --sqoop-types"})
    void aRecordThatWasSetAsideLoadsWithTheSameTimesAsTheOthers(String flags) throws Exception {
        xfer = xfer.with("TZ", "America/Sao_Paulo");
        db.execute(
                "CREATE TABLE t (id int, zoned timestamptz, kept timestamptz, day date);"
                        + " INSERT INTO t SELECT n, '2020-06-01 12:00Z', '2020-06-01 12:00Z', '2017-10-15' FROM "
                        + db.series(2)
                        + "; CREATE TABLE copy (id int CONSTRAINT low CHECK (id < 2), zoned timestamp, kept timestamptz, day date)");
        importing("--table", "t", List.of(flags.split(" "))).succeeded();
        exporting("copy", "out", "--reject-dir", "bad").succeeded();
        db.execute("ALTER TABLE copy DROP CONSTRAINT low");
        exporting("copy", "bad").succeeded();
        assertThat(db.rows("SELECT zoned, kept AT TIME ZONE 'UTC', day FROM copy"))
                .containsExactly(
                        "2020-06-01 09:00:00\t2020-06-01 12:00:00\t2017-10-15",
                        "2020-06-01 09:00:00\t2020-06-01 12:00:00\t2017-10-15");
    }
}
