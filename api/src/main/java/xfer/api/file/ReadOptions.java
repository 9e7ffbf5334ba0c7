package xfer.api.file;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Conventions;

/**
 * What the user said about the files.
 *
 * @param format null to go by each file's name and first bytes
 * @param header null to look for one
 * @param zone of times with no offset; null to take the manifest's, or else the connection's
 */
public record ReadOptions(
        @Nullable InputFormat format,
        DialectFlags dialect,
        boolean sqoopText,
        @Nullable Boolean header,
        int skipLines,
        @Nullable String encoding,
        @Nullable String dateFormat,
        boolean decimalComma,
        @Nullable String zone,
        int maxRecordBytes,
        Set<Leniency> leniency) {
    /** The limit for xfer's own files, which may hold any row that a database can. */
    private static final int MAX_OWN_RECORD = 1 << 30;

    /** For files that describe themselves. */
    public static ReadOptions of(FolderChecks checks) {
        return new ReadOptions(
                null, DialectFlags.NONE, false, null, 0, null, null, false, null, checks.maxRecordBytes(), Set.of());
    }

    public boolean allows(Leniency way) {
        return leniency.contains(way);
    }

    /** For files that an import with this layout wrote, or that Sqoop wrote with the same flags. */
    public static ReadOptions of(Layout layout, FolderChecks checks) {
        TextDialect dialect = layout.dialect();
        boolean quoted = dialect != null
                && (dialect.quoting() == TextDialect.Quoting.OPTIONAL
                        || dialect.quoting() == TextDialect.Quoting.ALWAYS);
        return new ReadOptions(
                null,
                dialect == null
                        ? DialectFlags.NONE
                        : new DialectFlags(
                                dialect.fieldSeparator(),
                                dialect.recordSeparator(),
                                quoted ? dialect.quoting() : null,
                                quoted ? dialect.quote() : null,
                                dialect.escape().isEmpty() ? null : dialect.escape(),
                                dialect.nullString(),
                                dialect.nullOther()),
                true,
                dialect != null && dialect.header(),
                0,
                null,
                null,
                false,
                layout.sqoopTypes() ? null : layout.zone(),
                checks.maxRecordBytes(),
                Set.of(Leniency.KEEP_MISFITS));
    }

    /** These options without those that a manifest overrules. */
    public ReadOptions deferring() {
        return new ReadOptions(
                null, DialectFlags.NONE, sqoopText, null, 0, null, null, false, null, maxRecordBytes, leniency);
    }

    /** For text that Sqoop is known to have written: with these delimiters, where the user gave none. */
    public ReadOptions over(DialectFlags defaults) {
        return new ReadOptions(
                format,
                dialect.over(defaults),
                true,
                header,
                skipLines,
                encoding,
                dateFormat,
                decimalComma,
                zone,
                maxRecordBytes,
                leniency);
    }

    public ReadOptions with(DialectFlags other) {
        return new ReadOptions(
                format,
                other,
                sqoopText,
                header,
                skipLines,
                encoding,
                dateFormat,
                decimalComma,
                zone,
                maxRecordBytes,
                leniency);
    }

    public ReadOptions with(Set<Leniency> other) {
        return new ReadOptions(
                format,
                dialect,
                sqoopText,
                header,
                skipLines,
                encoding,
                dateFormat,
                decimalComma,
                zone,
                maxRecordBytes,
                other);
    }

    /** The longest record to expect in a file. */
    public int maxRecordBytes(SourceFile file) {
        return file.recordedRows() > 0 ? MAX_OWN_RECORD : maxRecordBytes;
    }

    /** The most that a file's blocks, or a row's pages, may take once they are unpacked. */
    public int maxBlockBytes(SourceFile file, int records) {
        return (int) Math.min(Integer.MAX_VALUE - 16, (long) records * maxRecordBytes(file));
    }

    public Conventions conventions(Layout layout) {
        return new Conventions(layout.zoneId(), dateFormat, decimalComma, allows(Leniency.ROUND));
    }
}
