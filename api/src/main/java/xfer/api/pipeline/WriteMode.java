package xfer.api.pipeline;

/** What to do about a target that exists. */
public enum WriteMode {
    CREATE,
    REPLACE,
    APPEND
}
