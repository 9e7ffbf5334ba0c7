package xfer.engine.merge;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.RowSource;
import xfer.api.data.Type;
import xfer.files.storage.LocalStorage;
import xfer.values.rows.Scratch;

class HashMergeTest {
    private static final List<Column> COLUMNS =
            List.of(new Column("key", Type.STRING, ""), new Column("value", Type.of(Kind.LONG), ""));

    private static RowSource source(List<Map.Entry<String, Long>> rows) {
        return consumers -> {
            Batch batch = new Batch(COLUMNS.size());
            for (Map.Entry<String, Long> row : rows) {
                batch.vectors[0].setText(batch.rows, row.getKey());
                batch.vectors[1].set(batch.rows, row.getValue());
                batch.endRow(consumers.get(0));
            }
            batch.drain(consumers.get(0));
        };
    }

    /** With the smaller memory the newer keys overflow it at two levels. */
    @ParameterizedTest
    @ValueSource(longs = {20_000, HashMerge.MEMORY})
    void theLastNewerRowWinsWhateverTheMemory(long memory, @TempDir Path scratch) throws Exception {
        Random random = new Random(6);
        List<Map.Entry<String, Long>> older =
                LongStream.range(0, 50_000).mapToObj(i -> Map.entry("k" + i, i)).toList();
        List<Map.Entry<String, Long>> newer = LongStream.range(0, 40_000)
                .mapToObj(i -> Map.entry("k" + random.nextInt(100_000), -i))
                .toList();
        Map<String, Long> expected = new HashMap<>();
        Stream.concat(older.stream(), newer.stream()).forEach(row -> expected.put(row.getKey(), row.getValue()));

        Map<String, Long> merged = new HashMap<>();
        HashMerge.Tally tally = new HashMerge(
                        COLUMNS, new int[] {0}, Scratch.in(new LocalStorage(), scratch.toString()), memory)
                .merge(
                        source(older),
                        source(newer),
                        List.of(batch -> IntStream.range(0, batch.rows)
                                .forEach(row -> assertThat(
                                                merged.put(batch.vectors[0].text(row), batch.vectors[1].values[row]))
                                        .isNull())));

        assertThat(merged).isEqualTo(expected);
        assertThat(tally.keys() - tally.matched()).isEqualTo(expected.size() - older.size());
        assertThat(tally.keys() + tally.superseded()).isEqualTo(newer.size());
        assertThat(scratch).isEmptyDirectory();
    }
}
