package xfer.api.file;

/** The lowest and the highest value that a file has in an integer column of its key. */
public record KeyRange(String column, long min, long max) {}
