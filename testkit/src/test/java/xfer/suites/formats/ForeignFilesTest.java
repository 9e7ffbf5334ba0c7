package xfer.suites.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.TestDatabase;

/** Files that other programs wrote load as those programs meant them, or not at all. */
@Tag("server")
class ForeignFilesTest extends CommandTest {
    @Override
    protected Dbms dbms() {
        return Dbms.POSTGRESQL;
    }

    private void copy(String query, String file, String options) throws SQLException {
        try (Connection duck = Output.duckDb()) {
            TestDatabase.execute(duck, "COPY (" + query + ") TO '" + dir.resolve(file) + "' " + options);
        }
    }

    @Test
    void aPartitionsFolderGivesItsValue() throws Exception {
        db.execute("CREATE TABLE t (id int, dt date, land text)");
        copy(
                "SELECT 1 AS id, DATE '2026-12-28' AS dt, 'a/b' AS land",
                "part",
                "(FORMAT parquet, PARTITION_BY (dt, land))");
        exporting("t", "part").succeeded();
        exporting("t", "part/dt=2026-12-28/land=a%2Fb", "--replace").succeeded();
        exporting(
                        "t",
                        write("text/dt=2026-12-29/part-m-00000", "2,x\n")
                                .getParent()
                                .toString())
                .succeeded();
        exporting(
                        "t",
                        write("text/dt=__HIVE_DEFAULT_PARTITION__/in.csv", "land,id\ny,3\n")
                                .toString())
                .succeeded();
        exporting(
                        "t",
                        write("text/dt=2000-01-01/part-m-00000", "4,2026-12-30,z\n")
                                .toString())
                .succeeded();
        exporting("t", write("json/dt=2026-12-31/in.jsonl", "{\"id\": 5}\n").toString())
                .succeeded();
        assertThat(db.rows("SELECT * FROM t ORDER BY id"))
                .containsExactly(
                        "1\t2026-12-28\ta/b",
                        "2\t2026-12-29\tx",
                        "3\tNULL\ty",
                        "4\t2026-12-30\tz",
                        "5\t2026-12-31\tNULL");
        exporting("t", write("text/dt=soon/part-m-00000", "6,x\n").toString()).failed(1, "column dt", "soon");
    }

    @Test
    void typedFilesGoByNameAndTextByPosition() throws Exception {
        db.execute(
                "CREATE TABLE t (id int, first_name text, last_name text); CREATE TABLE s AS SELECT 2 AS id, 'b' AS surname, 'c' AS given_name");
        copy("SELECT 1 AS id, 'b' AS surname, 'c' AS given_name", "in.parquet", "");
        exporting(
                        "t",
                        "in.parquet",
                        advice(
                                exporting("t", "in.parquet").failed(1, "surname, given_name", "first_name, last_name"),
                                "--columns"))
                .succeeded();
        importing("--table", "s").succeeded();
        assertThat(exporting("t", "out").succeeded().err())
                .contains("by position: surname to first_name, given_name to last_name.");
        write("in.csv", "id;first_name;family\n3;b;c\n");
        exporting("t", "in.csv").failed(1, "pass --header");
        exporting("t", "in.csv", "--header").succeeded();
        assertThat(db.rows("SELECT * FROM t ORDER BY id")).containsExactly("1\tb\tc", "2\tb\tc", "3\tb\tc");
        write("in.csv", "family,id,first_name\nc,4,b\n");
        exporting("t", "in.csv", advice(exporting("t", "in.csv").failed(1, "family"), "--columns"))
                .succeeded();
    }

    @Test
    void sparksOldCalendarIsReadAsSparkShowsIt() throws Exception {
        db.execute("CREATE TABLE t (d date)");
        copy(
                "SELECT unnest([DATE '1000-01-06', DATE '2021-03-04']) AS d",
                "in.parquet",
                "(KV_METADATA {'org.apache.spark.legacyDateTime': ''})");
        exporting("t", "in.parquet").succeeded();
        assertThat(db.rows("SELECT d::text FROM t")).containsExactly("1000-01-01", "2021-03-04");
    }

    @Test
    void aNumberIsExactOrRefused() throws Exception {
        db.execute("CREATE TABLE t (n bigint, i interval)");
        copy("SELECT 1000000000000000256::double AS n, 5000000::bigint AS i", "in.parquet", "");
        exporting("t", "in.parquet").failed(1, "column i", "with units");
        exporting("t", "in.parquet", "--columns", "n").succeeded();
        assertThat(db.rows("SELECT n FROM t")).containsExactly("1000000000000000256");
    }

    private void avro(String fields, int records, Consumer<GenericRecord> fill) throws IOException {
        Schema schema =
                new Schema.Parser().parse("{\"type\": \"record\", \"name\": \"r\", \"fields\": [" + fields + "]}");
        try (DataFileWriter<GenericRecord> writer =
                new DataFileWriter<>(new GenericDatumWriter<GenericRecord>(schema))) {
            writer.setCodec(CodecFactory.deflateCodec(1))
                    .setSyncInterval(1 << 30)
                    .create(schema, dir.resolve("in.avro").toFile());
            GenericRecord record = new GenericData.Record(schema);
            fill.accept(record);
            for (int i = 0; i < records; i++) {
                writer.append(record);
            }
        }
    }

    @Test
    void avroFieldsMayShareANamedType() throws Exception {
        db.execute("CREATE TABLE t (a text, b text)");
        avro(
                "{\"name\": \"a\", \"type\": {\"type\": \"enum\", \"name\": \"e\", \"symbols\": [\"x\", \"y\"]}}, {\"name\": \"b\", \"type\": [\"null\", \"e\"]}",
                1,
                record -> {
                    record.put(
                            "a",
                            new GenericData.EnumSymbol(
                                    record.getSchema().getField("a").schema(), "x"));
                    record.put(
                            "b",
                            new GenericData.EnumSymbol(
                                    record.getSchema().getField("a").schema(), "y"));
                });
        exporting("t", "in.avro").succeeded();
        assertThat(db.rows("SELECT * FROM t")).containsExactly("x\ty");
    }

    @Test
    void aSmallFileThatUnpacksHugeIsRefusedByTheStatedLimit() throws Exception {
        db.execute("CREATE TABLE t (s text)");
        avro("{\"name\": \"s\", \"type\": \"string\"}", 5000, record -> record.put("s", "x".repeat(1000)));
        exporting("t", "in.avro", "--max-record-size", "1MB").failed(1, "--max-record-size");
        exporting("t", "in.avro").succeeded();
        try (OutputStream line = new GZIPOutputStream(Files.newOutputStream(dir.resolve("line.gz")))) {
            for (int i = 0; i < 300; i++) {
                line.write("x".repeat(1 << 20).getBytes(UTF_8));
            }
        }
        xfer.with("XFER_JAVA_OPTS", "-Xmx200m").run("inspect", "line.gz").failed(1, "--max-record-size");
    }

    @Test
    void inspectTakesAHeaderForTheColumns() throws Exception {
        write("analyst.csv", "\uFEFFid;full name\r\n1;\"a;b\"\r\n2;c\r\n");
        assertThat(xfer.run("inspect", "analyst.csv").succeeded().out())
                .contains("Rows:    2\n", "  id\n  full name\n", "full name=\"a;b\"");
        write("bare.csv", "1,a\n2,b\n");
        assertThat(xfer.run("inspect", "bare.csv").succeeded().out()).contains("Rows:    2\n", "not recorded");
    }
}
