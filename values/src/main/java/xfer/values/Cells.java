package xfer.values;

/**
 * Where one column's values lie in the bytes of some rows. A native image cannot inline a call that it makes for each value of a row in turn,
 * so the readers of databases go through a run of rows one column at a time.
 */
public final class Cells {
    /** Where a NULL starts and ends. */
    public static final int NONE = -1;

    public final int[] from;
    public final int[] to;
    public byte[] in = new byte[0];
    public int count;

    public Cells(int capacity) {
        this.from = new int[capacity];
        this.to = new int[capacity];
    }
}
