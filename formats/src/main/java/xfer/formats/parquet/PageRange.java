package xfer.formats.parquet;

import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.internal.column.columnindex.BinaryTruncator;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import xfer.api.data.Bytes;

/** The lowest and the highest value of a page, which let readers skip it. */
final class PageRange {
    private static final int MAX_BOUND = 64;

    private final PrimitiveType type;
    /** Decimals compare with a sign, strings without. */
    private final int signFlip;

    /** Iceberg's library orders UUIDs with a sign, against Parquet's rule, and would skip rows by a range. So a table's file has none for them. */
    private final boolean withheld;

    private final Bytes lowest = new Bytes(16);
    private final Bytes highest = new Bytes(16);
    private Statistics<?> statistics;
    private boolean empty = true;

    PageRange(PrimitiveType type) {
        this.type = type;
        this.withheld = type.getId() != null
                && type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
        this.signFlip = type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation
                ? 0x80
                : 0;
        this.statistics = Statistics.createStats(type);
    }

    void include(long[] values, int count) {
        PrimitiveType.PrimitiveTypeName name = type.getPrimitiveTypeName();
        if (name == PrimitiveType.PrimitiveTypeName.FLOAT || name == PrimitiveType.PrimitiveTypeName.DOUBLE) {
            for (int i = 0; i < count; i++) {
                update(name, values[i]);
            }
        } else if (count > 0) {
            long low = Long.MAX_VALUE;
            long high = Long.MIN_VALUE;
            for (int i = 0; i < count; i++) {
                low = Math.min(low, values[i]);
                high = Math.max(high, values[i]);
            }
            update(name, low);
            update(name, high);
        }
    }

    private void update(PrimitiveType.PrimitiveTypeName name, long value) {
        switch (name) {
            case BOOLEAN -> statistics.updateStats(value != 0);
            case INT32 -> statistics.updateStats((int) value);
            case FLOAT -> statistics.updateStats(Float.intBitsToFloat((int) value));
            case DOUBLE -> statistics.updateStats(Double.longBitsToDouble(value));
            default -> statistics.updateStats(value);
        }
    }

    void include(byte[] in, int from, int to) {
        if (empty || compare(in, from, to, lowest) < 0) {
            lowest.clear();
            lowest.add(in, from, to);
        }
        if (empty || compare(in, from, to, highest) > 0) {
            highest.clear();
            highest.add(in, from, to);
        }
        empty = false;
    }

    private int compare(byte[] in, int from, int to, Bytes bound) {
        int shared = Math.min(to - from, bound.length);
        for (int i = 0; i < shared; i++) {
            if (in[from + i] != bound.array[i]) {
                int flip = i == 0 ? signFlip : 0;
                return ((in[from + i] & 0xff) ^ flip) - ((bound.array[i] & 0xff) ^ flip);
            }
        }
        return to - from - bound.length;
    }

    /** Returns the page's range, and starts the next page. */
    Statistics<?> take(int nulls) {
        if (withheld) {
            return Statistics.getBuilderForReading(type).build();
        }
        Statistics<?> taken = statistics;
        if (!empty) {
            BinaryTruncator truncator = BinaryTruncator.getTruncator(type);
            taken.updateStats(truncator
                    .truncateMin(Binary.fromReusedByteArray(lowest.array, 0, lowest.length), MAX_BOUND)
                    .copy());
            taken.updateStats(truncator
                    .truncateMax(Binary.fromReusedByteArray(highest.array, 0, highest.length), MAX_BOUND)
                    .copy());
        }
        taken.incrementNumNulls(nulls);
        statistics = Statistics.createStats(type);
        empty = true;
        return taken;
    }
}
