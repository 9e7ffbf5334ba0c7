package xfer.engine.changes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.api.Run;
import xfer.api.data.Bytes;
import xfer.api.database.ChangeConsumer;

/** The net effect of changes, against a map that has each applied in turn. */
class BacklogTest {
    private static Bytes bytes(int number) {
        Bytes bytes = new Bytes(8);
        bytes.add(Integer.toString(number));
        return bytes;
    }

    private static List<String> read(TableChanges changes, TableChanges.Pick pick, int column) throws Exception {
        List<String> cells = new ArrayList<>();
        changes.read(
                pick,
                batch -> IntStream.range(0, batch.rows).forEach(row -> cells.add(batch.vectors[column].text(row))));
        return cells;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 30, 200_000})
    void onlyTheLastChangeOfEachKeyCounts(int count) throws Exception {
        Random random = new Random(count);
        List<Map<String, String>> rows = List.of(new HashMap<>(), new HashMap<>());
        List<Set<String>> touched = List.of(new HashSet<>(), new HashSet<>());
        try (Backlog backlog = new Backlog(new Run(line -> {}), 2, new Following(Set.of(), 0, 0))) {
            for (int change = 0; change < count; change++) {
                int table = random.nextInt(2);
                Bytes key = bytes(random.nextInt(1 + count / 5));
                boolean present = rows.get(table).remove(key.toString()) != null;
                ChangeConsumer.Operation operation = !present
                        ? ChangeConsumer.Operation.INSERT
                        : random.nextBoolean() ? ChangeConsumer.Operation.UPDATE : ChangeConsumer.Operation.DELETE;
                if (operation != ChangeConsumer.Operation.DELETE) {
                    rows.get(table).put(key.toString(), Integer.toString(change));
                }
                touched.get(table).add(key.toString());
                backlog.change(table, operation, key, bytes(change), false);
            }
            for (int table = 0; table < 2; table++) {
                TableChanges changes = backlog.changes(table);
                assertThat(read(changes, TableChanges.Pick.SURVIVING, Backlog.ROW))
                        .isEqualTo(rows.get(table).values().stream()
                                .sorted(Comparator.comparingInt(Integer::parseInt))
                                .toList());
                assertThat(read(changes, TableChanges.Pick.LAST, Backlog.KEY)).hasSameSizeAs(touched.get(table));
                touched.get(table).removeAll(rows.get(table).keySet());
                assertThat(new HashSet<>(read(changes, TableChanges.Pick.DELETED, Backlog.KEY))
                                .equals(touched.get(table)))
                        .isTrue();
            }
        }
    }

    @Test
    void changesThatWereRetractedAreNotRead() throws Exception {
        try (Backlog backlog = new Backlog(new Run(line -> {}), 1, new Following(Set.of(), 0, 0))) {
            backlog.change(0, ChangeConsumer.Operation.INSERT, bytes(1), bytes(1), false);
            backlog.retract(0);
            backlog.change(0, ChangeConsumer.Operation.INSERT, bytes(2), bytes(2), false);
            assertThat(read(backlog.changes(0), TableChanges.Pick.ALL, Backlog.ROW))
                    .containsExactly("2");
        }
    }
}
