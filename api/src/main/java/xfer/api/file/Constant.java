package xfer.api.file;

import org.jspecify.annotations.Nullable;

/** A value that all of a file's rows have and that the file does not hold, such as its partition's. */
public record Constant(String name, @Nullable String value) {}
