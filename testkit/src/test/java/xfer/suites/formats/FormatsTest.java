package xfer.suites.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.CommandTest;
import xfer.suites.support.RandomRows;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Programs;
import xfer.testkit.Xfer;

/** Avro, SequenceFile, JSON Lines and the codecs, against the libraries that other programs read them with. */
@Tag("server")
class FormatsTest extends CommandTest {
    private static final Path SAMPLES = Xfer.root().resolve("testkit/src/test/resources/sqoop-files");

    @Override
    protected Dbms dbms() {
        return Dbms.MARIADB;
    }

    private Xfer.Result verify() throws IOException {
        return xfer.run("verify", db.login(), "--table", "t", "--target-dir", "out");
    }

    private List<GenericRecord> avro() throws IOException {
        List<GenericRecord> records = new ArrayList<>();
        for (Path part : Output.parts(out)) {
            try (DataFileReader<GenericRecord> reader =
                    new DataFileReader<>(part.toFile(), new GenericDatumReader<>())) {
                reader.forEach(records::add);
            }
        }
        return records;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--as-avrodatafile",
                "--as-sequencefile",
                "--as-sequencefile -z",
                "--as-jsonl -z",
                "--as-parquetfile --compression-codec lz4"
            })
    void everyValueComesBackWithNoManifestAndInAnyZone(String flags) throws Exception {
        RandomRows.insert(this, flags.length(), 3000);
        db.execute(
                "UPDATE t SET clock = CAST(clock AS time(3)) WHERE clock < '23:59'; UPDATE t SET clock = NULL WHERE clock >= '23:59'; CREATE TABLE copy LIKE t");
        xfer = xfer.with("TZ", "Asia/Kolkata");
        importing("--table", "t", List.of(flags.split(" "))).succeeded();
        xfer = xfer.with("TZ", "America/Los_Angeles");
        Programs.deleteTree(out.resolve(".xfer"));
        exporting("copy", "out").succeeded();
        assertThat(db.rows("SELECT *, hex(bytes) FROM copy ORDER BY id"))
                .isEqualTo(db.rows("SELECT *, hex(bytes) FROM t ORDER BY id"));
        verify().succeeded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--as-avrodatafile", "--as-sequencefile", "--as-jsonl"})
    void incrementsAreMerged(String format) throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, v decimal(5,2), at datetime); INSERT INTO t VALUES (1, 1, '2024-05-01'), (2, 2, '2024-05-01')");
        List<Object> increment = List.of(
                "import",
                db.login(),
                "--table",
                "t",
                "--target-dir",
                "out",
                "--incremental",
                "lastmodified",
                "--check-column",
                "at",
                "--merge-key",
                "id",
                format);
        xfer.run(increment).succeeded();
        db.execute((format.contains("sequence") ? "" : "ALTER TABLE t ADD note text;")
                + "UPDATE t SET v = 9, at = '2024-05-02' WHERE id = 2");
        xfer.run(increment).succeeded();
        verify().succeeded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "deflate", "snappy", "bzip2", "zstd"})
    void avrosOwnLibraryReadsAndWritesTheSameFiles(String codec) throws Exception {
        db.execute(
                "CREATE TABLE t (`a b` int, `a-b` decimal(9,2), a_b datetime(6), `order` date, `é` text);"
                        + "INSERT INTO t VALUES (-1, -1.28, '1970-01-01 00:00:01.000002', '1969-12-31', 'é'), (NULL, NULL, NULL, NULL, NULL)");
        importing("--table", "t", "--as-avrodatafile", "--compression-codec", codec)
                .succeeded();
        List<GenericRecord> records = avro();
        Schema schema = records.get(0).getSchema();
        assertThat(schema.getFields())
                .map(field -> field.name() + " "
                        + Optional.ofNullable(field.schema().getTypes().get(1).getLogicalType())
                                .map(type -> type.getName())
                                .orElse("-"))
                .containsExactly("ab -", "a_b decimal", "a_b_2 local-timestamp-micros", "order date", "_ -");
        assertThat(IntStream.range(0, 5)
                        .mapToObj(records.get(0)::get)
                        .map(value -> value instanceof ByteBuffer bytes ? new BigInteger(bytes.array()) : value)
                        .map(Object::toString))
                .containsExactly("-1", "-128", "1000002", "-1", "é");

        Files.createDirectory(dir.resolve("in"));
        try (DataFileWriter<GenericRecord> writer = new DataFileWriter<GenericRecord>(new GenericDatumWriter<>())
                .setCodec(CodecFactory.fromString(codec.replace("none", "null").replace("zstd", "zstandard")))
                .create(schema, dir.resolve("in/rows.avro").toFile())) {
            for (GenericRecord record : records) {
                writer.append(record);
            }
        }
        List<String> rows = db.rows("SELECT * FROM t");
        exporting("t", "in", "--replace").succeeded();
        assertSameLines(db.rows("SELECT * FROM t"), rows);
    }

    @Test
    void filesThatCannotBeRowsAreNamed() throws Exception {
        numbers(20_000);

        exporting("t", SAMPLES + "/sample.seq").failed(1, "are not rows of id long, v int");
        for (String flags : List.of(
                "--as-avrodatafile",
                "--as-sequencefile",
                "--compression-codec=snappy",
                "--compression-codec=lz4",
                "--compression-codec=deflate",
                "--compression-codec=bzip2")) {
            importing("--table", "t", "-m", "1", flags).succeeded();
            Path part = Output.parts(out).get(0);
            Files.write(
                    dir.resolve(part.getFileName()),
                    Arrays.copyOf(Files.readAllBytes(part), (int) Files.size(part) - 9));
            exporting("t", part.getFileName().toString(), "--replace").failed(1, "Cannot read");
        }
        assertThat(db.number("SELECT count(*) FROM t")).isEqualTo(20_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sample.avro", "sample.seq"})
    void sqoopsFilesAreExportedAndKeepTheirTypes(String name) throws Exception {
        db.execute(Files.readString(SAMPLES.resolve("sample.sql")) + "CREATE TABLE t LIKE sample");
        Files.copy(
                SAMPLES.resolve(name),
                Files.createDirectory(out).resolve(name.endsWith("avro") ? "part-m-00000.avro" : "part-m-00000"));
        exporting("t", "out").succeeded();
        String query = "SELECT id, big, name, price, ratio, f, flag, d, t, left(ts, "
                + (name.endsWith("avro") ? 23 : 26) + "), hex(bin) FROM ";
        assertThat(db.rows(query + "t")).isEqualTo(db.rows(query + "sample"));

        byte[] theirs = Files.readAllBytes(SAMPLES.resolve(name));
        List<GenericRecord> records = name.endsWith("avro") ? avro() : List.of();
        assertThat(importing(
                                "--table",
                                "sample",
                                "-m",
                                "1",
                                name.endsWith("avro") ? "--as-avrodatafile" : "--as-sequencefile")
                        .succeeded()
                        .err())
                .contains("Sqoop's types");
        if (name.endsWith("avro")) {
            assertThat(avro().toString()).isEqualTo(records.toString());
        } else {
            int header = "SEQ6 org.apache.hadoop.io.LongWritable sample".length() + 2 + 4 + 16;
            assertThat(Files.readAllBytes(Output.parts(out).get(0)))
                    .endsWith(Arrays.copyOfRange(theirs, header, theirs.length));
        }
    }

    @Test
    void sqoopsMillisecondsAreJavasInEveryCentury() throws Exception {
        db.execute(
                "CREATE TABLE t (d date); INSERT INTO t VALUES ('0001-01-01'), ('1582-10-04'), ('1899-12-31'), ('2021-03-14')");
        List<String> days = db.rows("SELECT d FROM t");
        importing("--table", "t", "--as-avrodatafile", "--sqoop-types").succeeded();
        assertThat(avro())
                .map(record -> new java.sql.Date((Long) record.get(0)).toString())
                .isEqualTo(days);
        exporting("t", "out", "--replace").succeeded();
        assertThat(db.rows("SELECT d FROM t")).isEqualTo(days);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "DefaultCodec", "BZip2Codec", "SnappyCodec", "Lz4Codec"})
    void textIsFramedAsHadoopsCodecsFrameIt(String name) throws Exception {
        numbers(60_000);
        importing(
                        "--table",
                        "t",
                        "-m",
                        "1",
                        "--compression-codec",
                        name.endsWith("Codec") ? "org.apache.hadoop.io.compress." + name : name)
                .succeeded();
        Path part = Output.parts(out).get(0);
        CompressionCodec codec = new CompressionCodecFactory(new Configuration())
                .getCodec(new org.apache.hadoop.fs.Path(part.toString()));
        try (InputStream in = codec.createInputStream(Files.newInputStream(part))) {
            assertThat(new String(in.readAllBytes(), UTF_8).lines())
                    .hasSize(60_000)
                    .endsWith("60000,3");
        }
        // Two streams, as in files that were joined.
        Path joined = dir.resolve("joined" + codec.getDefaultExtension());
        for (int first : List.of(1, 50_001)) {
            try (OutputStream file = codec.createOutputStream(
                    Files.newOutputStream(joined, StandardOpenOption.CREATE, StandardOpenOption.APPEND))) {
                file.write(records(first, first + 49_999, "7").getBytes(UTF_8));
            }
        }
        assertThat(exporting("t", joined.toString(), "--replace").succeeded().err())
                .contains("Exported 100000 records.");
    }

    @Test
    void jsonLinesAreWrittenExactlyAndReadAsPeopleSaveThem() throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, price decimal(30,2), at datetime(6), note text, b blob, made int DEFAULT 7)");
        write(
                "in.jsonl",
                "\uFEFF{\"note\": {\"a\": [1]}, \"ID\": 1, \"price\": 1234567890123456789012.50}\r\n\r\n"
                        + "{\"id\": \"2\", \"at\": \"2024-05-01T10:00:00.25\", \"note\": \"\\\"\\u00e9\\n\\u0001\", \"b\": \"3q0=\"}");
        exporting("t", "in.jsonl").succeeded();
        assertThat(lines("--as-jsonl", "-m", "1"))
                .containsExactly(
                        "{\"id\":1,\"price\":1234567890123456789012.50,\"at\":null,\"note\":\"{\\\"a\\\": [1]}\",\"b\":null,\"made\":7}",
                        "{\"id\":2,\"price\":null,\"at\":\"2024-05-01T10:00:00.25\",\"note\":\"\\\"é\\n\\u0001\",\"b\":\"3q0=\",\"made\":7}");

        write("bad.jsonl", "{\"id\": 3}\n{\"id\": 4.5}\n{\"id\": 5, \"id\": 6}\n{\"id\": 7\n{\"id\": 8}{\"id\": 9}\n");
        exporting("t", "bad.jsonl").failed(1, "line 2", "column id", "whole number");
        assertThat(exporting("t", "bad.jsonl", "--reject-dir", "rejects")
                        .succeeded()
                        .err())
                .contains("1 inserted", "4 rejected");
        exporting("t", write("array.json", "[1, 2]").toString()).failed(1, "neither JSON Lines");
        exporting("t", write("other.jsonl", "{\"id\": 10, \"x\": 1}").toString())
                .failed(1, "\"x\"", "--columns");
        exporting("t", "other.jsonl", "--columns", "id").succeeded();
        exporting("t", write("python.jsonl", "{\"id\": 11, \"note\": NaN}").toString())
                .succeeded();
        assertThat(db.rows("SELECT note FROM t WHERE id = 11")).containsExactly("NaN");
    }

    @Test
    @Tag("native")
    void aValueOf200MegabytesGoesInline() throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, b longblob); INSERT INTO t VALUES (1, repeat(unhex(md5(1)), 12500000))");
        for (String format : List.of("--as-avrodatafile", "--as-sequencefile", "--as-jsonl")) {
            importing("--table", "t", "-m", "1", "--inline-lob-limit", "1000", format)
                    .succeeded();
            assertThat(Files.size(Output.parts(out).get(0))).isGreaterThan(200_000_000);
            verify().succeeded();
        }
    }
}
