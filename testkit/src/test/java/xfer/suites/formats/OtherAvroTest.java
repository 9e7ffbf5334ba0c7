package xfer.suites.formats;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.Test;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;

/** Avro as its own library writes it: nested, recursive, in unions, and with every logical type. */
class OtherAvroTest extends CommandTest {
    private static final String CHAIN = """
            {"type": "record", "name": "r", "fields": [
              {"name": "chain", "type": {"type": "record", "name": "link", "fields": [{"name": "next", "type": ["null", "link"]}]}},
              {"name": "id", "type": "int"}]}""";

    @Override
    protected Dbms dbms() {
        return Dbms.SQLITE;
    }

    private DataFileWriter<Object> writer(Schema schema, CodecFactory codec) throws IOException {
        return new DataFileWriter<>(new GenericDatumWriter<>(schema))
                .setCodec(codec)
                .create(schema, dir.resolve("in.avro").toFile());
    }

    /** The records are in Avro's JSON encoding. */
    private void write(String schemaText, CodecFactory codec, String... records) throws IOException {
        Schema schema = new Schema.Parser().parse(schemaText);
        try (DataFileWriter<Object> writer = writer(schema, codec)) {
            for (String record : records) {
                writer.append(new GenericDatumReader<>(schema)
                        .read(null, DecoderFactory.get().jsonDecoder(schema, record)));
            }
        }
    }

    private void writeEncoded(String schema, String hex) throws IOException {
        try (DataFileWriter<Object> writer = writer(new Schema.Parser().parse(schema), CodecFactory.deflateCodec(1))) {
            writer.appendEncoded(ByteBuffer.wrap(HexFormat.of().parseHex(hex)));
        }
    }

    private List<String> loaded() throws Exception {
        db.execute("DROP TABLE IF EXISTS t");
        exporting("t", "in.avro", "--create-table").succeeded();
        return db.rows("SELECT * FROM t ORDER BY rowid");
    }

    @Test
    void nestedValuesAndUnionsAreJson() throws Exception {
        write("""
                {"type": "record", "name": "r", "fields": [
                  {"name": "tags", "type": ["null", {"type": "array", "items": ["null", {"type": "enum", "name": "e", "symbols": ["x", "y"]}]}]},
                  {"name": "counts", "type": {"type": "map", "values": {"type": "array", "items": "double"}}},
                  {"name": "either", "type": ["null", "string", "boolean", {"type": "fixed", "name": "f", "size": 2}]},
                  {"name": "tree", "type": {"type": "record", "name": "node", "fields": [{"name": "kids", "type": {"type": "array", "items": "node"}}]}},
                  {"name": "id", "type": ["int", "long"]}]}""", CodecFactory.xzCodec(1), """
                {"tags": {"array": [{"e": "y"}, null]}, "counts": {"a\\"é": [0.1, 2]}, "either": {"string": "1"},
                 "tree": {"kids": [{"kids": []}, {"kids": [{"kids": []}]}]}, "id": {"int": 1}}""", """
                {"tags": null, "counts": {}, "either": null, "tree": {"kids": []}, "id": {"long": 9007199254740993}}""", """
                {"tags": {"array": []}, "counts": {}, "either": {"f": "\\u0000\\u00ff"}, "tree": {"kids": []}, "id": {"int": 3}}""");
        assertThat(loaded())
                .containsExactly(
                        "[\"y\",null]\t{\"a\\\"é\":[0.1,2.0]}\t\"1\"\t{\"kids\":[{\"kids\":[]},{\"kids\":[{\"kids\":[]}]}]}\t1",
                        "NULL\t{}\tNULL\t{\"kids\":[]}\t9007199254740993",
                        "[]\t{}\t\"AP8=\"\t{\"kids\":[]}\t3");
        exporting("t", "in.avro", "--columns", "id", "--replace").succeeded();
        assertThat(db.rows("SELECT id FROM t ORDER BY rowid")).containsExactly("1", "9007199254740993", "3");
    }

    @Test
    void logicalTypesKeepEveryDigit() throws Exception {
        db.execute("CREATE TABLE t (fine text, span text, id text, big text, other text)");
        write("""
                {"type": "record", "name": "r", "fields": [
                  {"name": "fine", "type": {"type": "long", "logicalType": "local-timestamp-nanos"}},
                  {"name": "span", "type": {"type": "fixed", "name": "d", "size": 12, "logicalType": "duration"}},
                  {"name": "id", "type": {"type": "fixed", "name": "u", "size": 16, "logicalType": "uuid"}},
                  {"name": "big", "type": {"type": "bytes", "logicalType": "big-decimal"}},
                  {"name": "other", "type": {"type": "long", "logicalType": "delay-millis"}}]}""", CodecFactory.nullCodec(), """
                {"fine": -1, "span": "\\u0001\\u0000\\u0000\\u0000\\u0002\\u0000\\u0000\\u0000\\u0003\\u0000\\u0000\\u0000",
                 "id": "0123456789abcdef", "big": "\\u0002\\u0085\\u0004", "other": 7}""");
        exporting("t", "in.avro").succeeded();
        assertThat(db.rows("SELECT * FROM t"))
                .containsExactly("1969-12-31 23:59:59.999999999\t1 mon 2 days 00:00:00.003"
                        + "\t30313233-3435-3637-3839-616263646566\t-1.23\t7");
    }

    @Test
    void aSchemaThatIsNoRecordHasOneColumn() throws Exception {
        // Two blocks of items, of which the first gives its size.
        writeEncoded("{\"type\": \"array\", \"items\": \"int\"}", "03040204" + "0206" + "00");
        assertThat(loaded()).containsExactly("[1,2,3]");
        assertThat(db.rows("SELECT value FROM t")).hasSize(1);
    }

    @Test
    void aValuePastALimitIsRefusedOnlyIfItIsSelected() throws Exception {
        writeEncoded(CHAIN, "02".repeat(99) + "00" + "02");
        assertThat(loaded()).containsExactly("{\"next\":".repeat(100) + "null" + "}".repeat(100) + "\t1");
        writeEncoded(CHAIN, "02".repeat(200_000) + "00" + "04");
        exporting("t", "in.avro").failed(1, "column chain", "more than 100 levels");
        exporting("t", "in.avro", "--columns", "id", "--replace").succeeded();
        assertThat(db.rows("SELECT id FROM t")).containsExactly("2");

        writeEncoded("{\"type\": \"array\", \"items\": \"null\"}", "feffffffffffffff7f00");
        xfer.run("inspect", "in.avro", "--max-record-size", "1MB").failed(1, "--max-record-size");

        String types = IntStream.range(0, 5001)
                .mapToObj(i -> "{\"type\": \"record\", \"name\": \"r" + i + "\", \"fields\": []}")
                .collect(joining(",", "[", "]"));
        writeEncoded(types, "00");
        xfer.run("inspect", "in.avro").failed(1, "in.avro", "more than 5000 types");
    }
}
