package xfer.engine.splits;

import org.jspecify.annotations.Nullable;

/**
 * What the user said about splits.
 *
 * @param limit 0 if there is none
 * @param fewestRows that are worth a split of their own; 0 where each split is a file that the user asked for
 */
public record Splitting(
        int mappers,
        @Nullable String column,
        @Nullable String boundaryQuery,
        long limit,
        boolean oneIfKeyless,
        long fewestRows) {
    public static final Splitting NONE = new Splitting(1, null, null, 0, true, 0);

    private static final long WORTHWHILE_ROWS = 25_000;

    public Splitting among(int readers) {
        return new Splitting(readers, column, boundaryQuery, limit, oneIfKeyless, fewestRows);
    }

    /** With no column of the user's, so that the primary key is taken. */
    public Splitting byPrimaryKey() {
        return new Splitting(mappers, null, boundaryQuery, limit, oneIfKeyless, fewestRows);
    }

    /** For a sink that has no part files, so that a small table is best read whole. */
    public Splitting onlyIfLarge() {
        return new Splitting(mappers, column, boundaryQuery, limit, oneIfKeyless, WORTHWHILE_ROWS);
    }
}
