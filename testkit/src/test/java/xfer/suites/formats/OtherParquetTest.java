package xfer.suites.formats;

import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** Parquet as DuckDB and parquet-java write it: nested, in every codec, and in the older spellings. */
class OtherParquetTest extends CommandTest {
    @Override
    protected Dbms dbms() {
        return Dbms.SQLITE;
    }

    private void copy(String query, String options) throws SQLException {
        try (Connection duck = Output.duckDb()) {
            TestDatabase.execute(duck, "COPY (" + query + ") TO '" + dir.resolve("in.parquet") + "' " + options);
        }
    }

    private void write(String fields, UnaryOperator<ExampleParquetWriter.Builder> options, Consumer<Group> fill)
            throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { " + fields + " }");
        try (ParquetWriter<Group> writer = options.apply(
                        ExampleParquetWriter.builder(new LocalOutputFile(dir.resolve("in.parquet")))
                                .withConf(new PlainParquetConfiguration())
                                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                                .withType(schema))
                .build()) {
            Group row = new SimpleGroup(schema);
            fill.accept(row);
            writer.write(row);
            writer.write(new SimpleGroup(schema));
        }
    }

    private List<String> loaded(Object... flags) throws Exception {
        db.execute("DROP TABLE IF EXISTS t");
        exporting("t", "in.parquet", "--create-table", List.of(flags)).succeeded();
        return db.rows("SELECT * FROM t ORDER BY rowid");
    }

    @ParameterizedTest
    @ValueSource(strings = {"COMPRESSION brotli, ROW_GROUP_SIZE 2048", "COMPRESSION lz4_raw, PARQUET_VERSION v2"})
    void nestedValuesAreWhatDuckDbReads(String options) throws Exception {
        copy("""
                SELECT i, CASE WHEN i % 5 > 0 THEN [CASE WHEN j % 3 > 0 THEN i * j END FOR j IN range(i % 7)] END AS numbers,
                  [CASE WHEN j <> 2 THEN ['é"' || k || chr(10) FOR k IN range(j)] END FOR j IN range(i % 4)] AS texts,
                  CASE WHEN i % 3 > 0 THEN map(range(i % 4), [{'even': j % 2 = 0, 'on': DATE '2024-02-28' + j::int} FOR j IN range(i % 4)]) END AS days,
                  CASE WHEN i % 11 > 0 THEN {'a': nullif(i % 3, 0), 'b': CASE WHEN i % 2 = 0 THEN {'c': range(i % 3), 'd': i / 4} END} END AS parts,
                  (CASE WHEN i % 4 > 0 THEN [[i, NULL], CASE WHEN i % 2 = 0 THEN [1, 2] END] END)::int[2][2] AS fixed
                FROM range(5000) AS r (i)""", "(" + options + ")");
        assertThat(loaded())
                .isEqualTo(Output.duckDb("SELECT i, to_json(COLUMNS(* EXCLUDE i))::text FROM '"
                        + dir.resolve("in.parquet") + "' ORDER BY i"));
        assertThat(xfer.run("inspect", "in.parquet").succeeded().out())
                .contains("numbers list<long>", "texts list<list<string>>", "days map", "parts struct");
    }

    @Test
    void valuesKeepEveryDigit() throws Exception {
        copy("""
                SELECT INTERVAL '14 months 1 day 100 hours 1.5 seconds' AS span, {
                  'wide': 12345678901234567890.123456789::decimal(38, 9), 'narrow': -1.5::decimal(5, 2), 'big': 18446744073709551615::ubigint,
                  'fine': TIMESTAMP_NS '2024-02-29 01:02:03.123456789', 'zoned': TIMESTAMPTZ '2024-02-29 01:02:03+01', 'never': 'infinity'::date,
                  'id': 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'::uuid, 'bytes': '\\x00\\xFF'::blob, 'doc': '{"a":[1]}'::json, 'nan': 'nan'::double,
                  'none': INTERVAL 0 DAY, 'keys': map([[1, 2]], ['x'])} AS parts""", "");
        assertThat(loaded()).containsExactly("1 year 2 mons 1 day 100:00:01.5\t" + """
                        {"wide":12345678901234567890.123456789,"narrow":-1.50,"big":18446744073709551615,\
                        "fine":"2024-02-29 01:02:03.123456789","zoned":"2024-02-29T00:02:03Z","never":"infinity",\
                        "id":"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11","bytes":"AP8=","doc":{"a":[1]},"nan":"NaN",\
                        "none":"00:00:00","keys":{"[1,2]":"x"}}""");
    }

    @Test
    void aVariantIsJson() throws Exception {
        List<String> documents = List.of(
                "{\"a\":1,\"b\":[1,2]}",
                "{\"a\":2}",
                "{\"a\":\"x\",\"b\":[null,-300,{\"c\":true}]}",
                "{\"a\":null,\"b\":[],\"z\":0.5}",
                "[\"" + "é".repeat(200) + "\",{}]",
                "-9007199254740993");
        copy(
                "SELECT unnest(['" + String.join("', '", documents) + "'])::json::variant AS v",
                "(SHREDDING {v: 'STRUCT(a BIGINT, b BIGINT[])'})");
        assertThat(loaded()).isEqualTo(documents);
    }

    @ParameterizedTest
    @EnumSource(ParquetProperties.WriterVersion.class)
    void olderSpellingsOfListsAndMapsAreRead(ParquetProperties.WriterVersion version) throws Exception {
        write("""
                repeated int32 bare;
                repeated group groups { required int32 x; }
                optional group two (LIST) { repeated int32 element; }
                optional group pairs (LIST) { repeated group element { required int32 x; required int32 y; } }
                optional group avro (LIST) { repeated group array { required int32 x; } }
                optional group thrift (LIST) { repeated group thrift_tuple { required int32 x; } }
                optional group hive (LIST) { repeated group bag { optional int32 x; } }
                optional group lists (LIST) { repeated group array (LIST) { repeated int32 x; } }
                optional group old (MAP_KEY_VALUE) { repeated group map { required int32 x; optional int32 y; } }
                optional group keys (MAP) { repeated group key_value { required int32 x; } }
                repeated fixed_len_byte_array(2) halves (FLOAT16);""", options -> options.withWriterVersion(version), row -> {
            row.append("bare", 1).append("bare", 2).addGroup("groups").add("x", 3);
            row.addGroup("two").append("element", 4).append("element", 5);
            row.addGroup("pairs").addGroup(0).append("x", 6).append("y", 7);
            List.of("avro", "thrift", "hive", "lists", "old", "keys")
                    .forEach(name -> row.addGroup(name).addGroup(0).add("x", 8));
            List.of("003c", "00c1", "ff7b", "0100", "0080", "00fc", "007e")
                    .forEach(half -> row.add(
                            "halves",
                            Binary.fromConstantByteArray(HexFormat.of().parseHex(half))));
        });
        assertThat(loaded())
                .containsExactly(
                        "[1,2]\t[{\"x\":3}]\t[4,5]\t[{\"x\":6,\"y\":7}]\t[{\"x\":8}]\t[{\"x\":8}]\t[8]\t[[8]]\t{\"8\":null}\t{\"8\":null}"
                                + "\t[1.0,-2.5,65504.0,5.9604645E-8,-0.0,\"-Infinity\",\"NaN\"]",
                        "[]\t[]" + "\tNULL".repeat(8) + "\t[]");
    }

    /** Compresses under the name LZ4, in Hadoop's frames or as a bare block. */
    private record OlderLz4(boolean framed)
            implements CompressionCodecFactory, CompressionCodecFactory.BytesInputCompressor {
        @Override
        public BytesInput compress(BytesInput page) throws IOException {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            try (OutputStream frames = framed ? new Lz4HadoopStreams().createOutputStream(out) : out) {
                page.writeAllTo(frames);
            }
            byte[] packed = new byte[2 * out.size() + 64];
            return framed
                    ? BytesInput.from(out)
                    : BytesInput.from(
                            packed,
                            0,
                            new Lz4Compressor().compress(out.toByteArray(), 0, out.size(), packed, 0, packed.length));
        }

        @Override
        public CompressionCodecName getCodecName() {
            return CompressionCodecName.LZ4;
        }

        @Override
        public BytesInputCompressor getCompressor(CompressionCodecName name) {
            return this;
        }

        @Override
        public BytesInputDecompressor getDecompressor(CompressionCodecName name) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void release() {}
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void lz4IsReadInBothFramings(boolean framed) throws Exception {
        String longerThanAFrame = "abc".repeat(200_000);
        write(
                "optional binary s (STRING); optional double d;",
                options -> options.withCodecFactory(new OlderLz4(framed))
                        .withDictionaryEncoding(false)
                        .withByteStreamSplitEncoding(true),
                row -> row.append("s", longerThanAFrame).append("d", 0.1));
        assertThat(loaded()).containsExactly(longerThanAFrame + "\t0.1", "NULL\tNULL");
    }

    @Test
    void aColumnPastALimitIsRefusedOnlyIfItIsSelected() throws Exception {
        IntFunction<String> nested =
                depth -> "optional group g { ".repeat(depth) + "optional int32 x; " + "} ".repeat(depth);
        write("optional int32 id; " + nested.apply(100), options -> options, row -> row.add("id", 1));
        assertThat(loaded()).containsExactly("1\tNULL", "NULL\tNULL");
        write(nested.apply(101) + "optional int32 id;", options -> options, row -> row.add("id", 2));
        exporting("t", "in.parquet").failed(1, "column g", "more than 100 levels", "--columns");
        exporting("t", "in.parquet", "--columns", "id", "--replace").succeeded();
        assertThat(db.rows("SELECT id FROM t")).containsExactly("2", "NULL");

        copy("SELECT 3 AS id, [repeat('x', 1000) FOR i IN range(2000)] AS g", "");
        exporting("t", "in.parquet", "--max-record-size", "1MB").failed(1, "column g", "--max-record-size");
        exporting("t", "in.parquet", "--max-record-size", "1MB", "--columns", "id")
                .succeeded();
    }

    @Test
    void aDamagedFileFailsInOneSentence() throws Exception {
        copy(
                "SELECT i, [{'a': j, 'b': map([j], ['x'])} FOR j IN range(i % 4)] AS v FROM range(40) AS r (i)",
                "(COMPRESSION uncompressed, PARQUET_VERSION v2)");
        byte[] sound = Files.readAllBytes(dir.resolve("in.parquet"));
        Random random = new Random(15);
        int refused = 0;
        for (int i = 0; i < 12; i++) {
            byte[] damaged = sound.clone();
            damaged[5 + random.nextInt(sound.length - 5)] = (byte) random.nextInt();
            Files.write(dir.resolve("in.parquet"), damaged);
            Xfer.Result result = xfer.run("inspect", "in.parquet");
            if (result.exit() != 0) {
                result.failed(1, "in.parquet");
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }
}
