package xfer.engine.increments;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.values.RowHash;

/**
 * Keeps an increment from doubling the rows that it reads again. Each row comes with one more column, which says
 * whether the next increment will read it again too.
 *
 * @param seen the hashes of the rows that were taken before, over the columns {@code seenBy}
 * @param knownBy the columns over which rows are hashed for the next increment
 */
public record SeenRows(List<Integer> seenBy, String seen, List<Integer> knownBy) {
    public static final Column AGAIN = new Column("xfer_again", Type.of(Kind.INT), "int");

    public static String encode(long[] hashes) {
        ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * hashes.length);
        bytes.asLongBuffer().put(hashes);
        return Base64.getEncoder().encodeToString(bytes.array());
    }

    public static LongStream decode(String text) {
        LongBuffer hashes = ByteBuffer.wrap(Base64.getDecoder().decode(text)).asLongBuffer();
        return IntStream.range(0, hashes.limit()).mapToLong(hashes::get);
    }

    private static int[] indexes(List<Integer> columns) {
        return columns.stream().mapToInt(Integer::intValue).toArray();
    }

    /** Notes the hashes of the rows that will be read again, and hands all on without the extra column. */
    BatchConsumer noting(List<Column> columns, LongStream.Builder hashes, BatchConsumer next) {
        RowHash hash = new RowHash(columns);
        int[] by = indexes(knownBy);
        return batch -> {
            long[] again = batch.vectors[columns.size()].values;
            for (int row = 0; row < batch.rows; row++) {
                if (again[row] != 0) {
                    hashes.add(hash.row(by, batch.vectors, row));
                }
            }
            next.accept(batch.resized(columns.size()));
        };
    }

    /** Drops each row as many times as it was taken: a table with no key may hold it twice. */
    BatchConsumer unseen(List<Column> columns, BatchConsumer next) {
        RowHash hash = new RowHash(columns);
        int[] by = indexes(seenBy);
        long[] sorted = decode(seen).toArray();
        Arrays.sort(sorted);
        int[] dropped = new int[sorted.length];
        return batch -> {
            batch.retain(row -> {
                long own = hash.row(by, batch.vectors, row);
                int first = firstNotBelow(sorted, own);
                if (first == sorted.length
                        || first + dropped[first] == sorted.length
                        || sorted[first + dropped[first]] != own) {
                    return true;
                }
                dropped[first]++;
                return false;
            });
            next.accept(batch);
        };
    }

    private static int firstNotBelow(long[] sorted, long value) {
        int low = 0;
        for (int high = sorted.length; low < high; ) {
            int middle = (low + high) >>> 1;
            if (sorted[middle] < value) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
