package xfer.api.file;

import static java.util.Objects.requireNonNullElse;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Everything but the columns that it takes to write a file, or to read it back.
 *
 * @param zone in which text shows zoned values, and Sqoop's types count milliseconds
 * @param recordName the class of the records, in formats that name one
 */
public record Layout(
        String format,
        @Nullable String codec,
        @Nullable TextDialect dialect,
        String zone,
        boolean sqoopTypes,
        @Nullable String recordName) {
    /** The layout of a file whose codec does not matter, or is recorded in the file itself. */
    public static Layout of(String format, @Nullable TextDialect dialect, String zone, boolean sqoopTypes) {
        return new Layout(format, null, dialect, zone, sqoopTypes, null);
    }

    /** The layout of rows that go to no file, but to a table or a checksum. Only their zone matters. */
    public static Layout table(ZoneId zone) {
        return of("table", null, zone.getId(), false);
    }

    public Layout in(ZoneId other) {
        return new Layout(format, codec, dialect, other.getId(), sqoopTypes, recordName);
    }

    public Layout compressed(@Nullable String other) {
        return new Layout(format, other, dialect, zone, sqoopTypes, recordName);
    }

    public Layout withSqoopTypes(boolean others) {
        return new Layout(format, codec, dialect, zone, others, recordName);
    }

    /** This layout with the given record name, unless it has one already. */
    public Layout named(String name) {
        return new Layout(format, codec, dialect, zone, sqoopTypes, requireNonNullElse(recordName, name));
    }

    /** Whether Sqoop fixes the number and the names of such files, so that scripts may count on them. */
    public boolean fixedNames() {
        return !format.equals("parquet") && !format.equals("jsonl");
    }

    public ZoneId zoneId() {
        return ZoneId.of(zone);
    }
}
