package xfer.cli.command;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;
import xfer.api.XferException;
import xfer.api.file.FolderChecks;
import xfer.values.text.Sets;

/** Flags of every tool that reads a folder, or adds to one. */
final class FolderOptions {
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,15}(?:\\.\\d+)?) ?([kmgt]?)i?b?");

    @Option(
            names = "--ignore-missing",
            description = "Go on if files or records that the folder's manifest lists are gone.")
    boolean ignoreMissing;

    @Option(
            names = "--ignore-checksums",
            description = "Go on if files differ from the folder's manifest, as after an edit.")
    boolean ignoreChecksums;

    @Option(
            names = "--max-record-size",
            paramLabel = "SIZE",
            description = "Longest record in a file that xfer did not write. Default: 32MB.")
    String maxRecord = "32MB";

    /** A size as people type it, or 0 if it is none. */
    static long bytes(String text) {
        Matcher size = SIZE.matcher(text.strip());
        if (!size.matches()) {
            return 0;
        }
        int power = size.group(2).isEmpty() ? 0 : "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
        return (long) Math.scalb(Double.parseDouble(size.group(1)), 10 * power);
    }

    FolderChecks checks() {
        long bytes = bytes(maxRecord);
        if (bytes < 1 || bytes > 1 << 30) {
            throw XferException.usage("--max-record-size takes a size up to 1GB, such as 200MB.");
        }
        return new FolderChecks(
                Sets.of(Map.of(
                        FolderChecks.Waiver.REMOVED, ignoreMissing, FolderChecks.Waiver.EDITED, ignoreChecksums)),
                (int) bytes);
    }
}
