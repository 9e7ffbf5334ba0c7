package xfer.databases.postgresql;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.postgresql.replication.LogSequenceNumber;
import xfer.databases.jdbc.ChangeLogs;

/**
 * A position in the write-ahead log. Transactions do not become visible in quite the order of their commit records,
 * so it is a snapshot that says which are done. That lets any query's snapshot be a position.
 *
 * @param lsn no transaction that is not done has its commit record below this
 * @param next the first transaction id that had not ended
 * @param running the ids below it that had not ended either
 * @param system tells servers with different histories apart
 */
record WalPosition(long lsn, long next, Set<Long> running, String system) {
    private static final Pattern STORED =
            Pattern.compile("(\\p{XDigit}{1,8}/\\p{XDigit}{1,8}) (\\d{1,18}:[\\d,]*) (\\S+)");

    /** The snapshot is as the server prints it, with or without its first part. */
    static WalPosition of(long lsn, String snapshot, String system) {
        String[] parts = snapshot.split(":", -1);
        return new WalPosition(
                lsn,
                Long.parseLong(parts[parts.length - 2]),
                Stream.of(parts[parts.length - 1].split(","))
                        .filter(id -> !id.isEmpty())
                        .map(Long::valueOf)
                        .collect(toCollection(TreeSet::new)),
                system);
    }

    static WalPosition parse(String text) {
        Matcher parts = STORED.matcher(text);
        if (!parts.matches()) {
            throw ChangeLogs.otherHistory();
        }
        return of(lsn(parts.group(1)), parts.group(2), parts.group(3));
    }

    static long lsn(String text) {
        return LogSequenceNumber.valueOf(text).asLong();
    }

    static String text(long lsn) {
        return (Long.toHexString(lsn >>> Integer.SIZE) + "/" + Integer.toHexString((int) lsn)).toUpperCase(Locale.ROOT);
    }

    /** The log has only the lower half of an id. A slot keeps the server within two billion of them. */
    boolean includes(int transaction) {
        long id = next + (transaction - (int) next);
        return id < next && (running.isEmpty() || !running.contains(id));
    }

    WalPosition at(long other) {
        return new WalPosition(other, next, running, system);
    }

    @Override
    public String toString() {
        return text(lsn) + " " + next + ":"
                + running.stream().map(String::valueOf).collect(joining(",")) + " " + system;
    }
}
