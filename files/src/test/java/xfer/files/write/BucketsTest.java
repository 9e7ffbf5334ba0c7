package xfer.files.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.files.storage.LocalStorage;
import xfer.values.CellText;
import xfer.values.RowHash;
import xfer.values.rows.Buckets;
import xfer.values.rows.Scratch;
import xfer.values.rows.Spill;

class BucketsTest {
    private static final List<Column> COLUMNS = List.of(
            new Column("a", Type.STRING, ""),
            new Column("b", Type.of(Kind.DATE), ""),
            new Column("c", Type.of(Kind.DECIMAL), ""),
            new Column("d", Type.STRING, ""));

    /** Tries cells of every state, texts from empty to longer than a batch, and memory that holds none of the rows or all. */
    @ParameterizedTest
    @ValueSource(longs = {0, 100_000, Long.MAX_VALUE})
    void eachBucketGivesItsRowsBackInOrder(long memory, @TempDir Path scratch) throws Exception {
        Random random = new Random(memory);
        Map<Integer, List<String>> expected = new HashMap<>();
        try (Buckets buckets = new Buckets(COLUMNS, Scratch.in(new LocalStorage(), scratch.toString()), memory)) {
            Batch batch = new Batch(COLUMNS.size());
            BatchConsumer sorter = full -> {
                int[] numbers = random.ints(full.rows, 0, 5).toArray();
                for (int row = 0; row < full.rows; row++) {
                    expected.computeIfAbsent(numbers[row], first -> new ArrayList<>())
                            .add(shown(full, row));
                }
                buckets.add(full, numbers);
            };
            for (int row = 0; row < 20_000; row++) {
                for (int column = 0; column < COLUMNS.size(); column++) {
                    fill(
                            batch.vectors[column],
                            batch.rows,
                            COLUMNS.get(column).type().inline(),
                            random);
                }
                batch.endRow(sorter);
            }
            batch.drain(sorter);
            try (Spill spill = buckets.seal()) {
                for (int bucket = 0; bucket < 5; bucket++) {
                    List<String> found = new ArrayList<>();
                    spill.part(bucket)
                            .read(List.of(
                                    rows -> IntStream.range(0, rows.rows).forEach(row -> found.add(shown(rows, row)))));
                    assertThat(found).isNotEmpty().isEqualTo(expected.get(bucket));
                }
            }
        }
        assertThat(scratch).isEmptyDirectory();
    }

    private static void fill(Vector cells, int row, boolean inline, Random random) {
        String text = Long.toString(random.nextLong())
                .repeat(random.nextInt(5000) == 0 ? 10_000 : 1)
                .substring(random.nextInt(10));
        switch (random.nextInt(5)) {
            case 0 -> cells.setNull(row);
            case 1 -> cells.setVerbatim(row, text);
            default -> {
                if (inline) {
                    cells.set(row, random.nextLong() >> 44);
                } else {
                    cells.setText(row, random.nextBoolean() ? text : text.substring(0, random.nextInt(3)));
                }
            }
        }
    }

    private static String shown(Batch batch, int row) {
        return CellText.of(COLUMNS, new int[] {0, 1, 2, 3}, batch, row, ZoneOffset.UTC)
                + Stream.of(batch.vectors).map(cells -> cells.states[row]).toList()
                + new RowHash(COLUMNS).row(new int[] {0, 1, 2, 3}, batch.vectors, row);
    }
}
