package xfer.values;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Type;

/** Writes an inline value as Sqoop's text has it. A printer serves one thread. */
@FunctionalInterface
public interface Printer {
    /** No printer touches more. */
    int MAX_BYTES = 56;
    /** Every character that a printer may write. */
    String ALPHABET = "0123456789 +-.:BCEINaefilnrstuy";

    /** Returns the position after the value. */
    int print(long value, byte[] out, int at);

    default String text(long value) {
        byte[] out = new byte[MAX_BYTES];
        return new String(out, 0, print(value, out, 0), US_ASCII);
    }

    static Printer of(Type type, ZoneId zone) {
        int scale = type.scale();
        return switch (type.kind()) {
            case BOOLEAN, FLAG ->
                (value, out, at) -> value >>> 1 == 0
                        ? Digits.ascii(value == 0 ? "false" : "true", out, at)
                        : Digits.integer(value, out, at);
            case INT, LONG -> Digits::integer;
            // Jackson gives the shortest digits on every JDK; Double.toString does so only from 19.
            case FLOAT ->
                (value, out, at) ->
                        Digits.ascii(NumberOutput.toString(Float.intBitsToFloat((int) value), true), out, at);
            case DOUBLE ->
                (value, out, at) -> Digits.ascii(NumberOutput.toString(Double.longBitsToDouble(value), true), out, at);
            case DECIMAL -> (value, out, at) -> Digits.decimal(value, scale, out, at);
            case DATE -> (value, out, at) -> Calendars.era(value, out, Calendars.date(value, out, at));
            case TIME -> Calendars::time;
            case TIMESTAMP -> (value, out, at) -> timestamp(value, null, out, at);
            case INSTANT -> {
                ZoneClock clock = new ZoneClock(zone);
                yield (value, out, at) -> timestamp(clock.wallClock(value), clock.distinguishingOffset(), out, at);
            }
            case STRING, BINARY ->
                (value, out, at) -> {
                    throw new IllegalStateException(type + " is not inline");
                };
        };
    }

    /** Writes instants in UTC with the offset, so that no reader needs to be told a zone. */
    static Printer utc() {
        return (value, out, at) -> timestamp(value, ZoneOffset.UTC, out, at);
    }

    private static int timestamp(long micros, @Nullable ZoneOffset offset, byte[] out, int at) {
        long day = Math.floorDiv(micros, Calendars.MICROS_PER_DAY);
        int clock = Calendars.date(day, out, at) + 1;
        out[clock - 1] = ' ';
        int end = Calendars.time(micros - day * Calendars.MICROS_PER_DAY, out, clock);
        if (end - clock == "00:00:00".length()) {
            out[end++] = '.';
            out[end++] = '0';
        }
        if (offset != null) {
            end = Digits.ascii(offset.getTotalSeconds() == 0 ? "+00:00" : offset.getId(), out, end);
        }
        return Calendars.era(day, out, end);
    }
}
