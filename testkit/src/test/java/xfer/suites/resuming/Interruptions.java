package xfer.suites.resuming;

import java.util.regex.Pattern;
import xfer.testkit.Xfer;

/** What runs say of their interruptions. */
final class Interruptions {
    private static final Pattern KEPT = Pattern.compile("Resuming .*: \\d+ of \\d+ splits are kept, with (\\d+) rows");

    private Interruptions() {}

    /** The rows that a run says it did not have to read. */
    static long keptRows(Xfer.Result result) {
        return KEPT.matcher(result.err())
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .sum();
    }
}
