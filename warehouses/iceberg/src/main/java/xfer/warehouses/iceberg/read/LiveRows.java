package xfer.warehouses.iceberg.read;

import java.io.Closeable;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import xfer.api.data.Batch;
import xfer.api.data.Bytes;
import xfer.api.data.Conventions;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.file.Storage;
import xfer.formats.parquet.TableField;
import xfer.formats.parquet.TableFileReader;
import xfer.values.Cast;
import xfer.values.KeyCodec;
import xfer.values.rows.KeyTable;
import xfer.warehouses.iceberg.types.TableTypes;
import xfer.warehouses.iceberg.types.Values;

/** Reads the rows of a data file that no delete file has removed. */
public final class LiveRows implements Closeable {
    /** Stands for each row's position in its file. */
    public static final TableField POSITION =
            TableField.plain(MetadataColumns.ROW_POSITION.fieldId(), "\0position", Type.of(Kind.LONG));

    /** A table may hold any row that a database can. */
    static final int MAX_RECORD = 1 << 30;

    private record Comparison(int[] fields, KeyTable deleted) {}

    private final StoredFile file;
    private final int width;

    /** Those that were asked for, and then those that only the deletes compare. */
    private final List<TableField> fields;

    private final RoaringBitmap deleted;
    private final List<Comparison> comparisons = new ArrayList<>();
    private final KeyCodec codec;
    private final Bytes key = new Bytes(64);
    private final TableFileReader reader;
    private int position;

    /** Only the selected fields are decoded, by their indexes. It also leaves out the rows at the further positions. */
    public LiveRows(
            Storage storage,
            StoredFile file,
            List<TableField> wanted,
            IntPredicate selected,
            DeletedRows deletes,
            RoaringBitmap further)
            throws IOException {
        this.file = file;
        this.width = wanted.size();
        this.fields = new ArrayList<>(wanted);
        this.deleted = RoaringBitmap.or(deletes.positions(file), further);
        BitSet compared = new BitSet();
        deletes.keys(file).forEach((key, table) -> {
            comparisons.add(new Comparison(key.stream().mapToInt(this::indexOf).toArray(), table));
            key.forEach(field -> compared.set(indexOf(field)));
        });
        this.codec = new KeyCodec(TableField.columns(fields));
        this.reader = TableFileReader.open(
                storage, file.entry(), fields, field -> compared.get(field) || selected.test(field), MAX_RECORD);
        if (reader.rows() != file.rows() || file.rows() > Integer.MAX_VALUE) {
            reader.close();
            throw new IOException("it has " + reader.rows() + " rows, "
                    + (reader.rows() != file.rows()
                            ? "but its table lists " + file.rows()
                            : "which is over the limit for one file"));
        }
    }

    private int indexOf(TableField field) {
        int index = fields.stream().map(TableField::id).toList().indexOf(field.id());
        if (index < 0) {
            fields.add(field);
        }
        return index < 0 ? fields.size() - 1 : index;
    }

    /** A new batch, which may be empty, or null at the end. */
    public @Nullable Batch next() throws IOException {
        Batch batch = reader.next();
        if (batch == null) {
            return null;
        }
        int first = position;
        position += batch.rows;
        for (int field = 0; field < fields.size(); field++) {
            if (fields.get(field).equals(POSITION)) {
                Arrays.setAll(batch.vectors[field].values, row -> (long) first + row);
            } else if (!reader.has(field)) {
                fill(fields.get(field), batch.vectors[field]);
            }
        }
        if (!comparisons.isEmpty() || deleted.intersects((long) first, (long) position)) {
            batch.retain(row -> !deleted.contains(first + row) && !equalsDeleted(batch, row));
        }
        return width == fields.size() ? batch : batch.resized(width);
    }

    private void fill(TableField field, Vector cells) {
        cells.setNull(0);
        file.fixed().stream().filter(fixed -> fixed.field() == field.id()).forEach(fixed -> {
            org.apache.iceberg.types.Type type = Types.fromPrimitiveString(fixed.type());
            Values.set(type, Values.decode(type, fixed.encoded()), cells, 0);
            if (!TableTypes.of(type).equals(field.type())) {
                Cast.of(TableTypes.of(type), field.type(), Conventions.standard(ZoneOffset.UTC))
                        .apply(cells, 0, cells, 0);
            }
        });
        Arrays.fill(cells.states, cells.states[0]);
        Arrays.fill(cells.values, cells.values[0]);
    }

    private boolean equalsDeleted(Batch batch, int row) {
        for (int i = 0; i < comparisons.size(); i++) {
            Comparison comparison = comparisons.get(i);
            key.clear();
            codec.encode(comparison.fields(), batch.vectors, row, key);
            int entry = comparison.deleted().find(key);
            if (entry >= 0 && comparison.deleted().value(entry) > file.sequence()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
