package xfer.engine.read;

/** How a database is read. */
public enum ReadOption {
    /** Each reader sees a moment of its own. */
    NO_SNAPSHOT,
    /** The rows are counted, and the count is compared with what was read. */
    VALIDATE,
    /** The reading is only planned. */
    DRY_RUN,
    /** The snapshot stays open after a pipeline has run, for the next. */
    SEVERAL_PASSES
}
