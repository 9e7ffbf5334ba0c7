package xfer.values.rows;

import java.util.Arrays;
import xfer.api.data.Bytes;
import xfer.values.RowHash;

/** A hash table from runs of bytes to numbers, with no object for an entry. */
public final class KeyTable {
    private final Bytes keys = new Bytes(4096);

    /** Each slot is an entry's index plus one, or 0. */
    private int[] slots = new int[1024];

    private int[] ends = new int[513];
    private long[] values = new long[512];
    private int size;

    public int size() {
        return size;
    }

    public long memory() {
        return keys.array.length + 4L * slots.length + 12L * values.length;
    }

    /** The entry's index, or -1. Safe on any thread once all are put. */
    public int find(Bytes key) {
        return slots[slot(key.array, 0, key.length)] - 1;
    }

    public long value(int entry) {
        return values[entry];
    }

    /** Returns whether the key is new. */
    public boolean put(Bytes key, long value) {
        int slot = slot(key.array, 0, key.length);
        if (slots[slot] != 0) {
            values[slots[slot] - 1] = value;
            return false;
        }
        keys.add(key.array, 0, key.length);
        values[size++] = value;
        ends[size] = keys.length;
        slots[slot] = size;
        if (size == values.length) {
            grow();
        }
        return true;
    }

    private int slot(byte[] key, int from, int to) {
        int mask = slots.length - 1;
        int slot = (int) RowHash.of(key, from, to) & mask;
        while (slots[slot] != 0
                && !Arrays.equals(key, from, to, keys.array, ends[slots[slot] - 1], ends[slots[slot]])) {
            slot = slot + 1 & mask;
        }
        return slot;
    }

    private void grow() {
        values = Arrays.copyOf(values, 2 * size);
        ends = Arrays.copyOf(ends, 2 * size + 1);
        slots = new int[4 * size];
        for (int entry = 0; entry < size; entry++) {
            slots[slot(keys.array, ends[entry], ends[entry + 1])] = entry + 1;
        }
    }
}
