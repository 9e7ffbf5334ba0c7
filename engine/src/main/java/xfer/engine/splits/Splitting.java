package xfer.engine.splits;

import org.jspecify.annotations.Nullable;

/** What the user said about splits. A limit of 0 means none. */
public record Splitting(
        int mappers, @Nullable String column, @Nullable String boundaryQuery, long limit, boolean oneIfKeyless) {
    public static final Splitting NONE = new Splitting(1, null, null, 0, true);
}
