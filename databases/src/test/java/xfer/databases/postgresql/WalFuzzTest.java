package xfer.databases.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.postgresql.core.Oid;
import xfer.api.XferException;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.data.Type;
import xfer.api.database.Selected;
import xfer.api.database.Subscription;
import xfer.api.database.Table;
import xfer.databases.Fuzzer;

/** Damaged messages of pgoutput, from their kinds down to the cells. */
class WalFuzzTest {
    private static final String TABLE = "00004000";

    private static String hex(String text) {
        return HexFormat.of().formatHex(text.getBytes(UTF_8));
    }

    private static String cell(String text) {
        return hex("t") + HexFormat.of().toHexDigits(text.length()) + hex(text);
    }

    private static String column(String name, int type) {
        return "00" + hex(name + "\0") + HexFormat.of().toHexDigits(type) + "ffffffff";
    }

    @Test
    void damagedMessagesAreReadOrRefused() throws Exception {
        List<LoggedTable.Attribute> columns = List.of(
                new LoggedTable.Attribute("id", Oid.INT4, "", false, true, "", false),
                new LoggedTable.Attribute("v", Oid.TEXT, "", false, true, "", false));
        LoggedTable table = new LoggedTable(
                new Table("s", "t", "t", false, List.of("id", "v"), List.of("id"), null),
                List.of(new LoggedTable.Leaf(0x4000, "t", true, true, true, true, false, "", false)),
                columns,
                List.of("id"),
                new Subscription.Tracking(Subscription.Coverage.KEYED, "", List.of()),
                false);
        List<Selected> selected = columns.stream()
                .map(column -> new Selected(new Column(column.name(), Type.STRING, ""), "", ""))
                .toList();
        String row = "0002" + cell("1") + cell("some text");
        Fuzzer.run(
                Stream.of(
                                hex("B") + "00".repeat(16) + "00000064",
                                hex("R") + TABLE + hex("s\0t\0d") + "0002" + column("id", Oid.INT4)
                                        + column("v", Oid.TEXT),
                                hex("I") + TABLE + hex("N") + row,
                                hex("U") + TABLE + hex("O") + row + hex("N") + "0002" + cell("2") + hex("u"),
                                hex("D") + TABLE + hex("K") + "0002" + cell("2") + hex("n"),
                                hex("T") + "00000001" + "00" + TABLE,
                                hex("C"))
                        .map(HexFormat.of()::parseHex)
                        .toList(),
                4,
                messages -> {
                    PgOutput output = new PgOutput(List.of(table));
                    Batch logged = new Batch(1);
                    new WalReader(
                                    sending(messages.iterator()),
                                    output,
                                    List.of(Optional.of(WalPosition.of(0, "100:", "s"))))
                            .read(WalPosition.of(1, "101:", "s"), Fuzzer.into(logged));
                    int rows = logged.rows;
                    new TupleDecoder(table, output.layouts(), selected).decode(null, logged, batch -> {});
                    return rows;
                });
    }

    private static WalMessages sending(Iterator<byte[]> messages) {
        return new WalMessages() {
            @Override
            public Message next() {
                if (!messages.hasNext()) {
                    throw XferException.failed("The log ends inside a transaction.");
                }
                return new Message(messages.next(), 0);
            }

            @Override
            public long reached() {
                return messages.hasNext() ? 0 : 1;
            }
        };
    }
}
