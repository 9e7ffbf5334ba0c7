package xfer.databases.mysql.binlog;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import xfer.databases.jdbc.ChangeLogs;

/**
 * A position between two transactions.
 *
 * @param server the id of the one that wrote the file
 * @param begun when it began the file, which tells that from another of the same name
 * @param gtids null unless every transaction has one that xfer can read
 */
public record BinlogPosition(
        Coordinates place,
        long server,
        long begun,
        @Nullable String gtids) {
    private static final Pattern STORED =
            Pattern.compile("(.+\\.\\d{1,18}):(\\d{1,18}) (\\d{1,10})@(\\d{1,10})(?: \\[(\\S*)])?");

    public static BinlogPosition parse(String text) {
        Matcher parts = STORED.matcher(text);
        if (!parts.matches()) {
            throw ChangeLogs.otherHistory();
        }
        return new BinlogPosition(
                new Coordinates(parts.group(1), Long.parseLong(parts.group(2))),
                Long.parseLong(parts.group(3)),
                Long.parseLong(parts.group(4)),
                parts.group(5));
    }

    /** A set of its own for each call. */
    public Optional<Gtids> ids(boolean mariaDb) {
        return Optional.ofNullable(gtids).flatMap(text -> Gtids.parse(text, mariaDb));
    }

    @Override
    public String toString() {
        return place + " " + server + "@" + begun + (gtids == null ? "" : " [" + gtids + "]");
    }
}
