package xfer.values;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.BadValue;
import xfer.api.data.Bytes;
import xfer.api.data.Conventions;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.values.text.Failures;

/** Parses dates and times: the fixed ISO layout without allocating, looser spellings through patterns. */
final class TimeParser implements Parser {
    private static final String CLOCK =
            "(?<hour>\\d{1,3}):(?<minute>\\d{1,2})(?::(?<second>\\d{1,2})(?:[.,](?<fraction>\\d{1,30}))?)?(?:\\h?(?<half>[ap])m)?";
    private static final Pattern TIME = Pattern.compile("(?<sign>-)?" + CLOCK, Pattern.CASE_INSENSITIVE);
    private static final Pattern MOMENT = Pattern.compile(
            "(?<year>\\d{4,7})[-/.](?<month>\\d{1,2})[-/.](?<day>\\d{1,2})(?:[T ]" + CLOCK
                    + " ?(?<offset>Z|UTC|[+-]\\d\\d(?::?\\d\\d){0,2})?)?(?<bc> BC)?",
            Pattern.CASE_INSENSITIVE);
    private static final long NO_MATCH = Long.MIN_VALUE;
    private static final int DATE_LENGTH = "2000-01-01".length();
    private static final int CLOCK_LENGTH = "00:00:00".length();

    private final Kind kind;
    private final int scale;
    private final Conventions conventions;
    private final ZoneClock clock;
    private final @Nullable DateTimeFormatter format;

    TimeParser(Type type, Conventions conventions) {
        this.kind = type.kind();
        this.scale = type.scale();
        this.conventions = conventions;
        this.clock = new ZoneClock(conventions.zone());
        this.format =
                conventions.dateFormat() == null || kind == Kind.TIME ? null : formatter(conventions.dateFormat());
    }

    /** The user's pattern may leave out the time of day, which then follows in the usual form. */
    private static DateTimeFormatter formatter(String pattern) {
        try {
            DateTimeFormatterBuilder builder =
                    new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
            if (!pattern.matches(".*[HhKk].*")) {
                builder.appendPattern("[ H:mm[:ss")
                        .optionalStart()
                        .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
                        .optionalEnd()
                        .optionalEnd()
                        .optionalEnd();
            }
            return builder.parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(Locale.US)
                    .withResolverStyle(ResolverStyle.STRICT);
        } catch (IllegalArgumentException e) {
            throw XferException.usage("--date-format is not a pattern such as dd/MM/yyyy: " + Failures.reason(e));
        }
    }

    @Override
    public void parse(byte[] in, int from, int to, Vector out, int row) {
        if (kind == Kind.TIME) {
            long micros = isoClock(in, from, to);
            if (micros != NO_MATCH) {
                setTime(exact(micros * 1000, out), out, row);
                return;
            }
        } else if (format == null && to - from >= DATE_LENGTH) {
            long day = isoDay(in, from);
            int time = from + DATE_LENGTH;
            long micros = time == to ? 0 : in[time] == ' ' || in[time] == 'T' ? isoClock(in, time + 1, to) : NO_MATCH;
            if (day != NO_MATCH && micros != NO_MATCH) {
                out.set(row, moment(day, micros * 1000, null, out));
                return;
            }
        }
        String text = NumberParser.text(in, from, to);
        try {
            if (kind == Kind.TIME) {
                looseTime(text, out, row);
            } else if (format == null || !formatted(format, text, out, row)) {
                looseMoment(text, out, row);
            }
        } catch (DateTimeException e) {
            throw new BadValue("is not in the calendar");
        }
    }

    private static long isoDay(byte[] in, int at) {
        long digits = (long) Bytes.WORD.get(in, at) ^ Calendars.DATE_PATTERN;
        int day = pair(in, at + 8);
        // Every byte is now at most 9, and the two that were dashes are 0.
        if ((digits & 0xfff0f0fff0f0f0f0L | digits + Bytes.repeated(6) & Bytes.repeated(0xf0)) != 0) {
            return NO_MATCH;
        }
        long pairs = digits * 10 + (digits >>> 8);
        int year = (int) (pairs & 0xff) * 100 + (int) (pairs >>> 16 & 0xff);
        int month = (int) (pairs >>> 40 & 0xff);
        if (year == 0 || month < 1 || month > 12 || day < 1) {
            return NO_MATCH;
        }
        return day <= 28 || day <= Month.of(month).length(Year.isLeap(year))
                ? Calendars.epochDay(year, month, day)
                : NO_MATCH;
    }

    private static long isoClock(byte[] in, int from, int to) {
        int digits = to - from - CLOCK_LENGTH - 1;
        if (digits < -1
                || digits > Type.MICRO_DIGITS
                || in[from + 2] != ':'
                || in[from + 5] != ':'
                || (digits >= 0 && in[from + CLOCK_LENGTH] != '.')) {
            return NO_MATCH;
        }
        int hour = pair(in, from);
        int minute = pair(in, from + 3);
        int second = pair(in, from + 6);
        if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) {
            return NO_MATCH;
        }
        long micros = hour * 3600L + minute * 60L + second;
        for (int at = to - digits; at < to; at++) {
            if (!NumberParser.isDigit(in[at])) {
                return NO_MATCH;
            }
            micros = micros * 10 + (in[at] - '0');
        }
        return micros * Digits.powerOfTen(Type.MICRO_DIGITS - Math.max(0, digits));
    }

    private static int pair(byte[] in, int at) {
        return NumberParser.isDigit(in[at]) && NumberParser.isDigit(in[at + 1])
                ? (in[at] - '0') * 10 + in[at + 1] - '0'
                : -1;
    }

    private void looseTime(String text, Vector out, int row) {
        Matcher time = TIME.matcher(text);
        if (!time.matches()) {
            throw new BadValue("is not a time such as 13:45:00");
        }
        long nanos = clock(time);
        long micros = exact(nanos, out);
        if (time.group("sign") != null || nanos >= 1000 * Calendars.MICROS_PER_DAY) {
            out.setVerbatim(row, micros * 1000 == nanos ? text : span(time.group("sign"), micros));
        } else {
            setTime(micros, out, row);
        }
    }

    private static void setTime(long micros, Vector out, int row) {
        if (micros < Calendars.MICROS_PER_DAY) {
            out.set(row, micros);
        } else {
            out.setVerbatim(row, "24:00:00");
        }
    }

    /** A time outside a day, as MySQL has them. */
    private static String span(@Nullable String sign, long micros) {
        Duration span = Duration.of(micros, ChronoUnit.MICROS);
        return String.format(
                Locale.ROOT,
                "%s%d:%02d:%02d.%06d",
                requireNonNullElse(sign, ""),
                span.toHours(),
                span.toMinutesPart(),
                span.toSecondsPart(),
                span.toNanosPart() / 1000);
    }

    private boolean formatted(DateTimeFormatter pattern, String text, Vector out, int row) {
        TemporalAccessor parsed;
        try {
            parsed = pattern.parse(text);
        } catch (DateTimeException otherForm) {
            return false;
        }
        LocalTime time = parsed.query(TemporalQueries.localTime());
        if (time == null
                && (parsed.isSupported(ChronoField.HOUR_OF_AMPM) || parsed.isSupported(ChronoField.MINUTE_OF_HOUR))) {
            throw new BadValue(
                    "has a time that --date-format leaves open; MM is the month, and HH the hour of the day");
        }
        long nanos = time == null ? 0 : time.toNanoOfDay();

        LocalDate date = LocalDate.from(parsed);
        ZoneId zone = parsed.query(TemporalQueries.zone());
        ZoneOffset offset = zone == null ? null : offsetAt(date.atTime(LocalTime.ofNanoOfDay(nanos)), zone);
        out.set(row, moment(date.toEpochDay(), nanos, offset, out));
        return true;
    }

    private static ZoneOffset offsetAt(LocalDateTime time, ZoneId zone) {
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(time);
        if (offsets.size() != 1) {
            throw new BadValue("does not occur exactly once in " + zone + "; give its offset instead");
        }
        return offsets.get(0);
    }

    private void looseMoment(String text, Vector out, int row) {
        if (text.equalsIgnoreCase("infinity") || text.equalsIgnoreCase("-infinity")) {
            out.setVerbatim(row, text.toLowerCase(Locale.ROOT));
            return;
        }
        Matcher moment = MOMENT.matcher(text);
        if (!moment.matches()) {
            throw new BadValue(
                    format != null
                            ? "does not match --date-format"
                            : "is not a date such as 2021-03-04; name its layout with --date-format, such as dd/MM/yyyy or MM/dd/yyyy");
        }
        int year = number(moment, "year");
        int month = number(moment, "month");
        int day = number(moment, "day");
        long nanos = moment.group("hour") == null ? 0 : clock(moment);
        if (nanos >= 1000 * Calendars.MICROS_PER_DAY) {
            throw new BadValue("is not a time of day");
        }
        if (year == 0 || month == 0 || day == 0 || year > (kind == Kind.DATE ? 5_879_000 : 290_000)) {
            // MySQL's zero dates, and years whose days or microseconds overflow: the server decides.
            requireDate(nanos);
            exact(nanos, out);
            out.setVerbatim(row, text);
            return;
        }
        String offset = moment.group("offset");
        out.set(
                row,
                moment(
                        LocalDate.of(moment.group("bc") == null ? year : 1 - year, month, day)
                                .toEpochDay(),
                        nanos,
                        offset == null
                                ? null
                                : Character.isLetter(offset.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(offset),
                        out));
    }

    /**
     * Parses a time of day into nanoseconds. Any finer digit that is not zero adds one, so that the value is seen not to be
     * exact.
     */
    private static long clock(Matcher time) {
        int hour = number(time, "hour");
        String half = time.group("half");
        if (number(time, "minute") > 59 || number(time, "second") > 59 || (half != null && hour > 12)) {
            throw new BadValue("is not a time of day");
        }
        if (half != null) {
            hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
        }
        String fraction = requireNonNullElse(time.group("fraction"), "") + "000000000";
        long nanos = Long.parseLong(fraction, 0, 9, 10) | (fraction.substring(9).matches("0*") ? 0 : 1);
        return (hour * 3600L + number(time, "minute") * 60L + number(time, "second")) * 1_000_000_000 + nanos;
    }

    private static int number(Matcher matcher, String group) {
        return Integer.parseInt(requireNonNullElse(matcher.group(group), "0"));
    }

    private void requireDate(long nanos) {
        if (kind == Kind.DATE && nanos != 0) {
            throw new BadValue("has a time of day, which a date would lose");
        }
    }

    private long moment(long day, long nanos, @Nullable ZoneOffset offset, Vector out) {
        if (offset != null && offset.getTotalSeconds() != 0 && kind != Kind.INSTANT) {
            throw new BadValue("has an offset, which a column without a time zone would lose");
        }
        requireDate(nanos);
        if (kind == Kind.DATE) {
            return day;
        }
        long local = day * Calendars.MICROS_PER_DAY + exact(nanos, out);
        if (kind == Kind.TIMESTAMP) {
            return local;
        }
        return offset == null ? clock.instant(local) : local - offset.getTotalSeconds() * Calendars.MICROS_PER_SECOND;
    }

    /** Turns nanoseconds into microseconds. Digits that the type cannot hold are refused, or rounded if that is allowed. */
    private long exact(long nanos, Vector out) {
        if (scale == Type.MICRO_DIGITS && nanos % 1000 == 0) {
            return nanos / 1000;
        }
        long unit = Digits.powerOfTen(9 - scale);
        if (nanos % unit != 0) {
            conventions.rounding("has more than the column's " + scale + " digits of a second", out);
        }
        return (nanos + unit / 2) / unit * unit / 1000;
    }
}
