package xfer.engine.splits;

import xfer.engine.pipeline.Limits;

/** Says how many splits a table needs, so that an interruption loses little of it. */
public record Pace(int readers, Limits limits) {
    /** The splits that are being read when a run ends hold less than a tenth of the rows, even if they are a little uneven. */
    private static final int SPLITS_PER_READER = 12;

    private static final long SMALL_TABLE = 20_000;
    private static final long FEWEST_ROWS = 500;

    /** What one reader moves in a minute even on a slow day. */
    private static final long ROWS_IN_A_MINUTE = 1_000_000;

    private static final long BYTES_IN_A_MINUTE = 256 << 20;

    public int splits(long rows, long rowBytes) {
        double limited = limits.limited()
                ? limits.perSecond() * 60 / readers / (limits.unit() == Limits.Unit.BYTES ? rowBytes : 1)
                : Double.MAX_VALUE;
        double perSplit = Math.min(limited, Math.min(ROWS_IN_A_MINUTE, (double) BYTES_IN_A_MINUTE / rowBytes));
        long tenths = rows < SMALL_TABLE ? 1 : Math.min(rows / FEWEST_ROWS, (long) SPLITS_PER_READER * readers);
        return (int) Math.min(
                Math.min(Bounds.MAX_SPLITS, Math.max(1, rows)), Math.max(tenths, (long) Math.ceil(rows / perSplit)));
    }
}
