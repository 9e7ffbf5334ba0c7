package xfer.databases.postgresql;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.BadValue;
import xfer.api.data.Conventions;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.databases.jdbc.Guards;
import xfer.values.Calendars;
import xfer.values.Digits;

/** Holds an interval's text to what its column keeps. The server would drop the fields that the column lacks, and round the seconds. */
record Intervals(int modifier) implements Guards.Rule {
    private static final String NUMBER = "([+-]?(?:\\d++\\.?\\d*+|\\.\\d++))";
    private static final Pattern PART = Pattern.compile(
            "(?i)\\G[\\s,@]*+(?:[+-]?(\\d++):(\\d++\\.?\\d*+)(?::(\\d++\\.?\\d*+))?|[+-]?(\\d++)-(\\d++)|" + NUMBER
                    + "\\s*+(?:([a-z]++)|(?=[+-]?\\d++:))|ago|[+-]?infinity|$)");
    private static final Pattern ISO_PART = Pattern.compile("\\G(?:P|T|" + NUMBER + "([YMWDHS])|$)");

    /** As the server writes an interval, which a column with no modifier keeps whole. */
    private static final Pattern USUAL =
            Pattern.compile("(?:[+-]?\\d++ (?:year|mon|day)s?+ ?+)*+(?:[+-]?\\d++:\\d\\d:\\d\\d(?:\\.\\d{1,6}+)?+)?+");

    /** The standard's style, in which one sign is for both the days and the time. */
    private static final Pattern ONE_SIGN = Pattern.compile("\\s*(-\\d+ +)(\\d+:[\\d:.]+)\\s*");

    /** An interval has three separate counts. */
    private enum Count {
        MONTHS,
        DAYS,
        MICROS
    }

    /** In the order in which their names are tried. */
    private enum Unit {
        MILLENNIUM("mil|mils|millenni.*", Count.MONTHS, 12_000),
        CENTURY("c|cent.*", Count.MONTHS, 1200),
        DECADE("dec.*", Count.MONTHS, 120),
        YEAR("y.*", Count.MONTHS, 12),
        MONTH("mon.*", Count.MONTHS, 1),
        WEEK("w.*", Count.DAYS, 7),
        DAY("d.*", Count.DAYS, 1),
        HOUR("h.*", Count.MICROS, 3_600_000_000L),
        MINUTE("m|min.*", Count.MICROS, 60_000_000),
        SECOND("s.*", Count.MICROS, 1_000_000),
        MILLISECOND("ms.*|millis.*", Count.MICROS, 1000),
        MICROSECOND("us.*|micros.*", Count.MICROS, 1);

        private final String names;
        private final Count count;
        private final long size;

        Unit(String names, Count count, long size) {
            this.names = names;
            this.count = count;
            this.size = size;
        }

        static Unit named(String name) {
            String lower = name.toLowerCase(Locale.ROOT);
            return Stream.of(values())
                    .filter(unit -> lower.matches(unit.names))
                    .findFirst()
                    .orElseThrow(Intervals::unknown);
        }
    }

    private static BadValue unknown() {
        return new BadValue("is not an interval with units, such as 5 seconds or 1 day 02:03:04");
    }

    @Override
    public String apply(String text, Vector cells, Conventions conventions) {
        if (modifier < 0 && USUAL.matcher(text).matches()) {
            return text;
        }
        String value = text.strip();
        boolean iso = value.startsWith("P");
        Matcher part = (iso ? ISO_PART : PART).matcher(value.equals("0") ? "" : value);
        boolean kept = true;
        do {
            if (!part.find()) {
                throw unknown();
            }
            kept &= iso ? keepsIso(part, value) : keeps(part);
        } while (part.end() < part.regionEnd());
        if (!kept && finest() != Unit.SECOND) {
            throw new BadValue(
                    "has a finer part than the column's " + finest().name().toLowerCase(Locale.ROOT) + "s");
        }
        if (!kept) {
            conventions.rounding("has more digits than the column keeps", cells);
        }
        return ONE_SIGN.matcher(text).matches() ? ONE_SIGN.matcher(text).replaceFirst("$1-$2") : text;
    }

    private boolean keepsIso(Matcher part, String value) {
        String unit = part.group(2);
        return unit == null
                || keeps(
                        part.group(1),
                        Unit.named(unit.equals("M") && value.lastIndexOf('T', part.start()) < 0 ? "mon" : unit));
    }

    private boolean keeps(Matcher part) {
        boolean noHours = part.group(2) != null && part.group(2).contains(".");
        return keeps(part.group(1), noHours ? Unit.MINUTE : Unit.HOUR)
                && keeps(part.group(2), noHours ? Unit.SECOND : Unit.MINUTE)
                && keeps(part.group(3), Unit.SECOND)
                && keeps(part.group(4), Unit.YEAR)
                && keeps(part.group(5), Unit.MONTH)
                && keeps(part.group(6), part.group(7) == null ? Unit.DAY : Unit.named(part.group(7)));
    }

    /** A fraction of a month or of a day is handed down to the next count, and a fraction of a year only as far as months. */
    private boolean keeps(@Nullable String number, Unit unit) {
        if (number == null || new BigDecimal(number).signum() == 0) {
            return true;
        }
        Unit finest = finest();
        BigDecimal amount = new BigDecimal(number).multiply(BigDecimal.valueOf(unit.size));
        Count count = unit.count;
        for (; count.compareTo(finest.count) < 0; count = count == Count.MONTHS ? Count.DAYS : Count.MICROS) {
            amount = amount.remainder(BigDecimal.ONE);
            if (amount.signum() != 0 && unit.compareTo(Unit.MONTH) < 0) {
                return false;
            }
            amount = amount.multiply(BigDecimal.valueOf(count == Count.MONTHS ? 30 : Calendars.MICROS_PER_DAY));
        }
        long step = finest == Unit.SECOND
                ? Digits.powerOfTen(Type.MICRO_DIGITS - Math.min(Type.MICRO_DIGITS, modifier & 0xffff))
                : finest.size;
        return count == finest.count
                && amount.remainder(BigDecimal.valueOf(step)).signum() == 0;
    }

    /** The modifier's upper half has a bit for each field of the column. */
    private Unit finest() {
        IntPredicate has = bit -> (modifier >> 16 + bit & 1) != 0;
        return has.test(12)
                ? Unit.SECOND
                : has.test(11)
                        ? Unit.MINUTE
                        : has.test(10) ? Unit.HOUR : has.test(3) ? Unit.DAY : has.test(1) ? Unit.MONTH : Unit.YEAR;
    }
}
