package xfer.values;

import java.time.ZoneId;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Conventions;
import xfer.api.data.Kind;
import xfer.api.data.Type;

/** The types of Sqoop's Parquet and Avro: decimals are strings, and dates and times are milliseconds since 1970. */
public final class SqoopTypes {
    private static final Set<Kind> TEMPORAL = EnumSet.of(Kind.DATE, Kind.TIME, Kind.TIMESTAMP, Kind.INSTANT);

    private SqoopTypes() {}

    /** The cast to or from milliseconds, with wall-clock values read in the zone; null for other pairs of types. */
    public static @Nullable Cast cast(Type from, Type to, Conventions conventions) {
        ZoneId zone = conventions.zone();
        Millis millis = new Millis(zone);
        if (TEMPORAL.contains(from.kind()) && to.kind() == Kind.LONG) {
            return (in, inRow, out, outRow) -> {
                out.rounded += from.kind() != Kind.DATE && in.values[inRow] % 1000 != 0 ? 1 : 0;
                out.set(outRow, millis.of(from.kind(), in.values[inRow]));
            };
        }
        if (from.kind() != Kind.LONG || !TEMPORAL.contains(to.kind())) {
            return null;
        }
        Parser parser = Parser.of(to, conventions.plain());
        Printer printer = to.kind() == Kind.INSTANT ? Printer.utc() : Printer.of(Type.of(Kind.TIMESTAMP), zone);
        byte[] text = new byte[Printer.MAX_BYTES];
        return (in, inRow, out, outRow) -> {
            long local = millis.wallClock(in.values[inRow]);
            // Where the clocks skip midnight, a day starts later.
            long day = Math.floorDiv(local, Calendars.MICROS_PER_DAY);
            if (to.kind() == Kind.DATE
                    && local != day * Calendars.MICROS_PER_DAY
                    && millis.of(Kind.DATE, day) == in.values[inRow]) {
                local = day * Calendars.MICROS_PER_DAY;
            }
            int end = printer.print(to.kind() == Kind.INSTANT ? in.values[inRow] * 1000 : local, text, 0);
            parser.parse(text, to.kind() == Kind.TIME ? "1970-01-01 ".length() : 0, end, out, outRow);
        };
    }
}
