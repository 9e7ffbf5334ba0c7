package xfer.formats.parquet;

import java.util.Arrays;
import xfer.api.data.Bytes;

/** Numbers a column chunk's distinct values, without allocating for any of them. */
final class Dictionary {
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;

    /** The dictionary page. */
    final PlainValues plain;

    /** Open addressing; a slot holds an id plus one. */
    private int[] slots = new int[64];

    private int shift = Long.SIZE - 6;
    /** For each id of a byte string: its hash, and where it ends in the page. Numbers are looked up in the page itself. */
    private long[] hashes = new long[16];

    private int[] ends = new int[16];

    private final boolean numbers;
    private int size;

    Dictionary(int width) {
        this.plain = new PlainValues(width);
        this.numbers = width == Integer.BYTES || width == Long.BYTES;
    }

    int size() {
        return size;
    }

    long memory() {
        return plain.bytes.length + 4L * slots.length + 12L * hashes.length;
    }

    int id(long value) {
        int slot = (int) (value * GOLDEN >>> shift);
        for (int id; (id = slots[slot] - 1) >= 0; slot = (slot + 1) & (slots.length - 1)) {
            if (key(id) == value) {
                return id;
            }
        }
        plain.add(value);
        return insert(slot);
    }

    int id(byte[] in, int from, int to) {
        long hash = hash(in, from, to);
        int slot = (int) (hash * GOLDEN >>> shift);
        for (int id; (id = slots[slot] - 1) >= 0; slot = (slot + 1) & (slots.length - 1)) {
            // Below eight bytes the hash is the value itself.
            if (hashes[id] == hash
                    && ((hash >= 0)
                            || Arrays.equals(in, from, to, plain.bytes.array, start(id) + lengthPrefix(), ends[id]))) {
                return id;
            }
        }
        plain.add(in, from, to);
        if (size == hashes.length) {
            hashes = Arrays.copyOf(hashes, 2 * size);
            ends = Arrays.copyOf(ends, 2 * size);
        }
        hashes[size] = hash;
        ends[size] = plain.bytes.length;
        return insert(slot);
    }

    private long key(int id) {
        if (!numbers) {
            return hashes[id];
        }
        return plain.width == Integer.BYTES
                ? (int) PlainValues.INT.get(plain.bytes.array, id * Integer.BYTES)
                : (long) Bytes.WORD.get(plain.bytes.array, id * Long.BYTES);
    }

    private static long hash(byte[] in, int from, int to) {
        long hash = (long) to - from;
        if (to - from < Long.BYTES) {
            for (int at = from; at < to; at++) {
                hash = hash << 8 | (in[at] & 0xff);
            }
            return hash;
        }
        for (int at = from; at < to; at += Long.BYTES) {
            hash = Long.rotateLeft((hash ^ (long) Bytes.WORD.get(in, Math.min(at, to - Long.BYTES))) * GOLDEN, 29);
        }
        return hash | Long.MIN_VALUE;
    }

    private int insert(int slot) {
        slots[slot] = ++size;
        if (2 * size > slots.length) {
            rehash();
        }
        return size - 1;
    }

    private void rehash() {
        slots = new int[2 * slots.length];
        shift--;
        for (int id = 0; id < size; id++) {
            int slot = (int) (key(id) * GOLDEN >>> shift);
            while (slots[slot] != 0) {
                slot = (slot + 1) & (slots.length - 1);
            }
            slots[slot] = id + 1;
        }
    }

    private int lengthPrefix() {
        return plain.width == PlainValues.VARIABLE ? Integer.BYTES : 0;
    }

    private int start(int id) {
        return numbers ? id * plain.width : id == 0 ? 0 : ends[id - 1];
    }

    int entryLength(int id) {
        return start(id + 1) - start(id);
    }

    void copyEntry(int id, Bytes out) {
        out.add(plain.bytes.array, start(id), start(id + 1));
    }
}
