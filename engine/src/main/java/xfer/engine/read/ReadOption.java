package xfer.engine.read;

/** How a database is read. */
public enum ReadOption {
    /** Each reader sees a moment of its own. */
    NO_SNAPSHOT,
    /** The rows are counted, and the count is compared with what was read. */
    VALIDATE,
    /** Finished splits outlast a failure, and those of an earlier run are not read again. */
    RESUME,
    /** The reading is only planned. */
    DRY_RUN,
    /** The user gave no number of readers, so one is enough where only one connection writes. */
    MATCH_WRITERS
}
