package xfer.databases.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.database.Selected;
import xfer.databases.Fuzzer;
import xfer.values.Parser;

/** Damaged events of a table with a column of each kind, from their headers down to the values. The log has no checksums here, which would catch most. */
class BinlogFuzzTest {
    /** A column's declaration, its code and its size in a table's map, and a value. The last three are hex. */
    private static final List<List<String>> COLUMNS = Stream.of(
                    "int|03||07000000",
                    "bigint unsigned|08||ffffffffffffffff",
                    "double|05|08|000000000000f83f",
                    "decimal(9,2)|f6|0902|8000000c22",
                    "date|0a||21d00f",
                    "time(3)|13|03|80a1b204d2",
                    "datetime(6)|12|06|99b242c8b801e240",
                    "timestamp(2)|11|02|6592008005",
                    "bit(9)|10|0101|0101",
                    "enum('a','b')|fe|f701|02",
                    "set('a','b')|fe|f801|03",
                    "binary(4)|fe|fe04|020102",
                    "varchar(9)|0f|2400|026162",
                    "json|f5|04|1c000000" + "0001001b000b000100020c006b" + "02000f000501000c0a000461626364")
            .map(line -> List.of(line.split("\\|")))
            .toList();

    private static String all(int part) {
        return COLUMNS.stream().map(column -> column.get(part)).collect(joining());
    }

    private static String counted(String hex) {
        return HexFormat.of().toHexDigits((byte) (hex.length() / 2)) + hex;
    }

    private static byte[] event(int type, String body) {
        byte[] event = HexFormat.of().parseHex("00".repeat(19) + body);
        event[4] = (byte) type;
        return event;
    }

    @Test
    void damagedEventsAreReadOrRefused() throws Exception {
        List<CatalogColumn> columns = COLUMNS.stream()
                .map(column -> column.get(0))
                .map(declared -> new CatalogColumn(
                        declared, declared.split("\\W")[0], declared, declared.startsWith("var") ? "latin1" : ""))
                .toList();
        Watched table = new Watched("s", "t", 0, columns, List.of(0), false, List.of());
        List<Selected> selected = columns.stream()
                .map(column -> new Selected(new Column(column.name(), Type.of(Kind.BINARY), ""), "", ""))
                .toList();
        String id = "0100000000000000";
        String count = HexFormat.of().toHexDigits((byte) COLUMNS.size());
        String row = "0000" + all(3);
        Fuzzer.run(
                List.of(
                        event(33, "00" + "ab".repeat(16) + "0100000000000000"),
                        event(
                                2,
                                "00".repeat(8) + "01" + "0000" + "0000" + "7300"
                                        + HexFormat.of().formatHex("BEGIN".getBytes(UTF_8))),
                        event(19, id + "017300" + "017400" + counted(all(1)) + counted(all(2))),
                        event(23, id + count + "ffff" + row),
                        event(31, id + "0200" + count + "ffff" + "ffff" + row + row),
                        event(25, id + count + "ffff" + row)),
                3,
                events -> {
                    List<TableMap> maps = new ArrayList<>();
                    BinlogReader reader = new BinlogReader(List.of(table), name -> name, maps, Optional.empty(), false);
                    Batch logged = new Batch(1);
                    for (byte[] event : events) {
                        reader.accept(event, 0, event.length, Fuzzer.into(logged));
                    }
                    new ImageDecoder(table, "t", maps, selected, column -> Parser.bytes())
                            .decode(null, logged, batch -> {});
                    return logged.rows;
                });
    }
}
