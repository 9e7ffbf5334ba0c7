package xfer.values.rows;

import java.util.Arrays;
import xfer.api.data.Bytes;
import xfer.values.RowHash;

/** A hash table from runs of bytes to numbers, with no object for an entry. */
public final class KeyTable {
    private final Bytes keys = new Bytes(4096);

    /** Each slot is an entry's index plus one, or 0. Its spare upper bits are those of the key's hash, so that a search seldom has to look at another key. */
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
        return entry(slots[slot(key, hash(key.array, 0, key.length))]);
    }

    private int entry(int stored) {
        return (stored & slots.length - 1) - 1;
    }

    private static int hash(byte[] key, int from, int to) {
        return (int) RowHash.of(key, from, to);
    }

    public long value(int entry) {
        return values[entry];
    }

    /** Returns whether the key is new. */
    public boolean put(Bytes key, long value) {
        int hash = hash(key.array, 0, key.length);
        int slot = slot(key, hash);
        if (slots[slot] != 0) {
            values[entry(slots[slot])] = value;
            return false;
        }
        keys.add(key.array, 0, key.length);
        values[size++] = value;
        ends[size] = keys.length;
        slots[slot] = (hash & -slots.length) | size;
        if (size == values.length) {
            grow();
        }
        return true;
    }

    private int slot(Bytes key, int hash) {
        int mask = slots.length - 1;
        int slot = hash & mask;
        while (slots[slot] != 0 && (((slots[slot] ^ hash) & ~mask) != 0 || !holds(entry(slots[slot]), key))) {
            slot = slot + 1 & mask;
        }
        return slot;
    }

    private boolean holds(int entry, Bytes key) {
        return Arrays.equals(key.array, 0, key.length, keys.array, ends[entry], ends[entry + 1]);
    }

    private void grow() {
        values = Arrays.copyOf(values, 2 * size);
        ends = Arrays.copyOf(ends, 2 * size + 1);
        slots = new int[4 * size];
        for (int entry = 0; entry < size; entry++) {
            int hash = hash(keys.array, ends[entry], ends[entry + 1]);
            int slot = hash & slots.length - 1;
            while (slots[slot] != 0) {
                slot = slot + 1 & slots.length - 1;
            }
            slots[slot] = (hash & -slots.length) | (entry + 1);
        }
    }
}
