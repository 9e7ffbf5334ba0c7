package xfer.databases.mysql.binlog;

/** A place in one server's binary log. */
public record Coordinates(String file, long offset) implements Comparable<Coordinates> {
    /** Where a file's first event is. */
    public static final long FIRST = 4;

    public long number() {
        return Long.parseLong(file.substring(file.lastIndexOf('.') + 1));
    }

    @Override
    public int compareTo(Coordinates other) {
        return file.equals(other.file) ? Long.compare(offset, other.offset) : Long.compare(number(), other.number());
    }

    @Override
    public String toString() {
        return file + ":" + offset;
    }
}
