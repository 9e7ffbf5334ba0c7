package xfer.api.file;

/**
 * A stream that a run reads or writes in the place of files: a standard stream, a named pipe or a device.
 *
 * @param name as messages show it, which is its path if it has one
 */
public record Pipe(String name, Direction direction) {
    public static final Pipe STANDARD_INPUT = new Pipe("standard input", Direction.IN);
    public static final Pipe STANDARD_OUTPUT = new Pipe("standard output", Direction.OUT);

    /** Whether the run reads it or writes it. */
    public enum Direction {
        IN,
        OUT
    }
}
