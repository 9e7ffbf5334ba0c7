package xfer.databases.mysql.binlog;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How a table's rows are stored in the events that follow. A row is a bit for each column that says whether it is NULL, and then its other values.
 *
 * @param types each column's type code, with ENUM and SET told apart from STRING; empty if there is a type whose length xfer cannot tell
 * @param sizes each column's metadata, such as its precision, on which the length of its values depends
 */
public record TableMap(List<Integer> types, List<Integer> sizes) {
    static final int TINY = 1;
    static final int SHORT = 2;
    static final int LONG = 3;
    static final int FLOAT = 4;
    static final int DOUBLE = 5;
    static final int LONGLONG = 8;
    static final int INT24 = 9;
    static final int DATE = 10;
    static final int YEAR = 13;
    static final int VARCHAR = 15;
    static final int BIT = 16;
    static final int TIMESTAMP = 17;
    static final int DATETIME = 18;
    static final int TIME = 19;
    static final int COMPRESSED_BLOB = 140;
    static final int COMPRESSED_VARCHAR = 141;
    static final int VECTOR = 242;
    static final int JSON = 245;
    static final int DECIMAL = 246;
    static final int ENUM = 247;
    static final int SET = 248;
    static final int BLOB = 252;
    static final int STRING = 254;
    static final int GEOMETRY = 255;

    /** The bytes that up to nine digits of a decimal take. */
    private static final int[] DIGIT_BYTES = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};

    /** Reads what follows the table's name. */
    static TableMap read(EventBytes event) {
        EventBytes codes = event.part(event.packed());
        EventBytes meta = event.part(event.packed());
        List<Integer> types = new ArrayList<>();
        List<Integer> sizes = new ArrayList<>();
        while (codes.left() > 0) {
            int type = codes.oneByte();
            switch (type) {
                case TINY, SHORT, LONG, LONGLONG, INT24, DATE, YEAR -> sizes.add(0);
                case FLOAT, DOUBLE, TIMESTAMP, DATETIME, TIME, COMPRESSED_BLOB, VECTOR, JSON, BLOB, GEOMETRY ->
                    sizes.add(meta.oneByte());
                case VARCHAR, COMPRESSED_VARCHAR, BIT, DECIMAL -> sizes.add((int) meta.number(2));
                case STRING -> {
                    // Two bits of the length are kept, inverted, in the byte of the true type.
                    int first = meta.oneByte();
                    type = first | 0x30;
                    sizes.add(meta.oneByte() | (~first & 0x30) << 4);
                }
                default -> {
                    return new TableMap(List.of(), List.of());
                }
            }
            types.add(type);
        }
        return new TableMap(List.copyOf(types), List.copyOf(sizes));
    }

    static int digitBytes(int digits) {
        return digits / 9 * Integer.BYTES + DIGIT_BYTES[digits % 9];
    }

    /** Finds the values of rows. Serves one thread. */
    static final class Cells {
        /** For each column the bytes of its value or, if that is negative, of the length before it. */
        private final int[] widths;

        /** Where each value starts, after its length, or -1 for NULL. */
        final int[] from;

        final int[] to;

        Cells(TableMap map) {
            this.widths = IntStream.range(0, map.types.size())
                    .map(i -> width(map.types.get(i), map.sizes.get(i)))
                    .toArray();
            this.from = new int[widths.length];
            this.to = new int[widths.length];
        }

        private static int width(int type, int size) {
            return switch (type) {
                case TINY, YEAR -> 1;
                case SHORT -> 2;
                case INT24, DATE -> 3;
                case LONG, FLOAT -> 4;
                case LONGLONG, DOUBLE -> 8;
                case TIME -> 3 + (size + 1) / 2;
                case TIMESTAMP -> 4 + (size + 1) / 2;
                case DATETIME -> 5 + (size + 1) / 2;
                case BIT -> (size >> 8) + ((size & 0xff) > 0 ? 1 : 0);
                case DECIMAL -> digitBytes((size & 0xff) - (size >> 8)) + digitBytes(size >> 8);
                case ENUM, SET -> size;
                case VARCHAR, COMPRESSED_VARCHAR, STRING -> size > 0xff ? -2 : -1;
                default -> -size;
            };
        }

        /** Passes one row. */
        void read(EventBytes row) {
            int nulls = row.skip((widths.length + 7) / 8);
            for (int column = 0; column < widths.length; column++) {
                if ((row.in[nulls + (column >> 3)] >> (column & 7) & 1) != 0) {
                    from[column] = -1;
                } else {
                    from[column] = row.skip(widths[column] < 0 ? row.number(-widths[column]) : widths[column]);
                }
                to[column] = row.at;
            }
        }

        boolean same(int column, byte[] in, Cells other) {
            return from[column] < 0 || other.from[column] < 0
                    ? from[column] == other.from[column]
                    : Arrays.equals(in, from[column], to[column], in, other.from[column], other.to[column]);
        }
    }
}
