package xfer.formats.parquet;

import java.io.IOException;
import java.io.OutputStream;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.file.BatchWriter;
import xfer.formats.codec.Codec;
import xfer.values.text.Names;

/** Writes a Parquet file for a table, with its fields' ids, and sums up what the table's metadata has to know of it. */
public final class TableFileWriter implements BatchWriter {
    /**
     * What a file holds of a field that is no list.
     * @param nulls negative if it is not known
     * @param lowest in Parquet's plain encoding, as hex digits; null if there is no value, and for UUIDs. A long text is cut to a bound, and NaN is left out
     */
    public record Summary(
            int id,
            long bytes,
            long nulls,
            long nans,
            @Nullable String lowest,
            @Nullable String highest) {}

    private final List<TableField> fields;
    private final ParquetBatchWriter writer;

    /** For each floating column, since one NaN spoils Parquet's own range. */
    private final Map<Integer, Floats> floats = new HashMap<>();

    private static final class Floats {
        final DoubleSummaryStatistics numbers = new DoubleSummaryStatistics();
        long nans;
    }

    /** The columns are those of the batches, one for each field. */
    public TableFileWriter(OutputStream out, List<TableField> fields, List<Column> columns, String codec, long memory)
            throws IOException {
        Set<String> taken = new HashSet<>();
        this.fields = fields;
        this.writer = new ParquetBatchWriter(
                out,
                columns,
                fields.stream()
                        .map(field -> stored(field, Names.unique(field.name().replaceAll("\\W", "_"), taken)))
                        .toList(),
                PageCodec.of(Codec.named(codec)),
                memory,
                Map.of());
        IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).type().floating())
                .forEach(i -> floats.put(i, new Floats()));
    }

    /** The name is a plain word, since some readers take a dot in it for a path. They find the field by its id. */
    private static org.apache.parquet.schema.Type stored(TableField field, String name) {
        org.apache.parquet.schema.Type.Repetition repetition = field.required()
                ? org.apache.parquet.schema.Type.Repetition.REQUIRED
                : org.apache.parquet.schema.Type.Repetition.OPTIONAL;
        return field.children().isEmpty()
                ? ParquetBatchWriter.primitive(name, field.type(), repetition).withId(field.id())
                : org.apache.parquet.schema.Types.list(repetition)
                        .element(stored(field.children().get(0), "element"))
                        .id(field.id())
                        .named(name);
    }

    @Override
    public void accept(Batch batch) throws IOException {
        floats.forEach((column, seen) ->
                include(batch.vectors[column], batch.rows, fields.get(column).type(), seen));
        writer.accept(batch);
    }

    private static void include(Vector cells, int rows, Type type, Floats seen) {
        for (int row = 0; row < rows; row++) {
            double value = type.floatValue(cells.values[row]);
            if (cells.states[row] == Vector.VALUE && Double.isNaN(value)) {
                seen.nans++;
            } else if (cells.states[row] == Vector.VALUE) {
                seen.numbers.accept(value);
            }
        }
    }

    @Override
    public void finish() throws IOException {
        writer.finish();
    }

    /** Where each row group of the finished file starts. */
    public List<Long> groupOffsets() {
        return writer.groups().stream().map(BlockMetaData::getStartingPos).toList();
    }

    /** Of the finished file, which has rows. */
    public List<Summary> summaries() {
        return IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).children().isEmpty())
                .mapToObj(this::summary)
                .toList();
    }

    private Summary summary(int column) {
        List<ColumnChunkMetaData> chunks = writer.groups().stream()
                .map(group -> group.getColumns().get(column))
                .toList();
        Statistics<?> all = Statistics.createStats(chunks.get(0).getPrimitiveType());
        chunks.forEach(chunk -> all.mergeStatistics(chunk.getStatistics()));
        Floats seen = floats.get(column);
        Statistics<?> range = seen == null ? all : Statistics.createStats(all.type());
        if (seen != null && seen.numbers.getCount() > 0) {
            for (double end : List.of(seen.numbers.getMin(), seen.numbers.getMax())) {
                if (fields.get(column).type().kind() == Kind.FLOAT) {
                    range.updateStats((float) end);
                } else {
                    range.updateStats(end);
                }
            }
        }
        return new Summary(
                fields.get(column).id(),
                chunks.stream().mapToLong(ColumnChunkMetaData::getTotalSize).sum(),
                chunks.stream().allMatch(chunk -> chunk.getStatistics().isNumNullsSet()) ? all.getNumNulls() : -1,
                seen == null ? 0 : seen.nans,
                range.hasNonNullValue() ? HexFormat.of().formatHex(range.getMinBytes()) : null,
                range.hasNonNullValue() ? HexFormat.of().formatHex(range.getMaxBytes()) : null);
    }
}
