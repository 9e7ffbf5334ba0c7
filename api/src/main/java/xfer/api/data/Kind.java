package xfer.api.data;

/** The kinds of value that xfer moves, and how a {@link Vector} holds each. */
public enum Kind {
    /** 0 or 1. */
    BOOLEAN,
    /** An integer whose 0 and 1 are false and true in text. */
    FLAG,
    INT,
    LONG,
    /** The IEEE 754 bits, as an int. */
    FLOAT,
    /** The IEEE 754 bits. */
    DOUBLE,
    /** The unscaled value up to 18 declared digits; otherwise plain text with no exponent. */
    DECIMAL,
    /** Days since 1970. */
    DATE,
    /** Microseconds since midnight. */
    TIME,
    /** A wall-clock time with no zone, in microseconds since 1970. */
    TIMESTAMP,
    /** Microseconds since 1970 in UTC. */
    INSTANT,
    /** UTF-8 bytes. */
    STRING,
    BINARY
}
