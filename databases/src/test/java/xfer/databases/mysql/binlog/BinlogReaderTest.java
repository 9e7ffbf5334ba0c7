package xfer.databases.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import xfer.api.XferException;
import xfer.api.database.ChangeConsumer;

/** What no server of the suites sends: unknown and damaged events, and files above 4 GB. */
class BinlogReaderTest {
    private static final String SOURCE = "3e11fa47-71ca-11e1-9e33-c80aa9429562";

    private final BinlogReader reader = new BinlogReader(
            List.of(new Watched(
                    "s", "t", 0, List.of(new CatalogColumn("id", "int", "int", "")), List.of(0), false, List.of())),
            name -> name,
            new ArrayList<>(),
            Optional.empty(),
            false);

    private void send(int type, long next, int flags, byte[] body) throws IOException {
        byte[] event = ByteBuffer.allocate(19 + body.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(1)
                .put((byte) type)
                .putInt(1)
                .putInt(19 + body.length)
                .putInt((int) next)
                .putShort((short) flags)
                .put(body)
                .array();
        reader.accept(event, 0, event.length, ChangeConsumer.NONE);
    }

    @Test
    void anUnknownEventFailsUnlessItSaysThatItMayBeIgnored() throws Exception {
        send(99, 0, 0x80, new byte[0]);
        assertThatThrownBy(() -> send(99, 0, 0, new byte[0])).hasMessageContaining("event of type 99");
    }

    @Test
    void offsetsGoOnPastFourGigabytes() throws Exception {
        for (long next : List.of(3_000_000_000L, 0L, 4_200_000_000L, 4_400_000_000L, 4_400_000_100L)) {
            send(16, next, 0, new byte[8]);
        }
        assertThat(reader.position().place().offset()).isEqualTo(4_400_000_100L);
    }

    @Test
    void randomEventsAreReadOrRefusedInPlainWords() throws Exception {
        Random random = new Random(18);
        byte[] map = {1, 0, 0, 0, 0, 0, 0, 0, 1, 's', 0, 1, 't', 0, 1, 3, 0, 0};
        byte[] rows = {1, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 7, 0, 0, 0, 0, 8, 0, 0, 0};
        List<Integer> types = List.of(2, 4, 18, 19, 23, 25, 31, 33, 38, 39, 162, 165, 166);
        int refused = 0;
        for (int trial = 0; trial < 20_000; trial++) {
            send(19, 0, 0, map);
            int type = types.get(random.nextInt(types.size()));
            byte[] body = Arrays.copyOf(type == 19 ? map : rows, 1 + random.nextInt(30));
            body[random.nextInt(body.length)] = (byte) random.nextInt(256);
            try {
                send(type, 0, 0, body);
                send(23, 0, 0, rows);
            } catch (XferException e) {
                assertThat(e).hasMessageContaining("cannot read");
                refused++;
            }
        }
        assertThat(refused).isBetween(1000, 19_000);
    }

    @Test
    void globalIdsJoinTheirRanges() {
        Gtids ids = Gtids.parse(SOURCE + ":1-3:5:9", false).orElseThrow();
        ids.add(new Gtids.Gtid(SOURCE, -1, 4));
        ids.add(new Gtids.Gtid(SOURCE, -1, 2));
        assertThat(ids).hasToString(SOURCE + ":1-5:9-9");
        assertThat(ids.includes(Gtids.parse(SOURCE + ":2-5", false).orElseThrow()))
                .isTrue();
        assertThat(ids.includes(Gtids.parse(SOURCE + ":5-6", false).orElseThrow()))
                .isFalse();
        assertThat(Gtids.parse(SOURCE + ":tag:1", false)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "s | /* tool */ alter table `T` add x int | true",
                "other | /*!40000 ALTER TABLE s.t DISABLE KEYS */ | true",
                "other | DROP DATABASE s | true",
                "s | UPDATE some_view SET v = 1 | true",
                "s | CREATE OR REPLACE TABLE t (id int) | true",
                "s | CREATE TABLE u (id int REFERENCES t (id)) | false",
                "s | ALTER TABLE t2 ADD at int | false",
                "other | DROP TABLE t | false"
            })
    void aStatementMayChangeWhatItNames(String schema, String text, boolean changes) {
        LoggedStatement statement = LoggedStatement.of(schema, text);
        Watched table = new Watched("s", "t", 0, List.of(), List.of(), false, List.of());
        assertThat(!statement.harmless() && statement.mayChange(table)).isEqualTo(changes);
    }
}
