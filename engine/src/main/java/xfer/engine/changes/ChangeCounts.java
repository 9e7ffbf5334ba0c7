package xfer.engine.changes;

/** How many changes of each kind a table has had. */
public record ChangeCounts(long inserted, long updated, long deleted, long truncated) {
    public static final ChangeCounts NONE = new ChangeCounts(0, 0, 0, 0);

    public long all() {
        return inserted + updated + deleted + truncated;
    }

    public ChangeCounts plus(ChangeCounts other) {
        return new ChangeCounts(
                inserted + other.inserted,
                updated + other.updated,
                deleted + other.deleted,
                truncated + other.truncated);
    }
}
