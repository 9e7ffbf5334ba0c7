package xfer.api.database;

/** What became of the records, and how many values were rounded. */
public record Counts(long inserted, long updated, long unmatched, long rejected, long rounded) {
    public static final Counts NONE = new Counts(0, 0, 0, 0, 0);
    public static final Counts ONE_REJECTED = new Counts(0, 0, 0, 1, 0);

    public static Counts ofInserted(long rows) {
        return new Counts(rows, 0, 0, 0, 0);
    }

    /** Adds to the counts of a staged load what was rejected or rounded on the way to the staging table. */
    public Counts after(Counts staging) {
        return plus(new Counts(0, 0, 0, staging.rejected, staging.rounded));
    }

    /** The counts of an update or an upsert in which so many of the records matched no row. */
    public static Counts ofMissing(Load load, long records, long missing) {
        boolean upsert = load.action() == Load.Action.UPSERT;
        return new Counts(upsert ? missing : 0, records - missing, upsert ? 0 : missing, 0, 0);
    }

    public Counts plus(Counts other) {
        return new Counts(
                inserted + other.inserted,
                updated + other.updated,
                unmatched + other.unmatched,
                rejected + other.rejected,
                rounded + other.rounded);
    }

    public long written() {
        return inserted + updated;
    }
}
