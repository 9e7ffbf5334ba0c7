package xfer.values;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.stream.LongStream;
import xfer.api.data.Bytes;
import xfer.api.data.Type;

/** The proleptic Gregorian calendar, without allocating. */
public final class Calendars {
    public static final long MICROS_PER_SECOND = 1_000_000;
    public static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;
    /** 0001-01-01. Earlier days are written with "BC". */
    public static final int FIRST_DAY_AD = -719_162;

    // Years are counted from March, which puts the leap day last, and in eras of 400 years, which repeat exactly.
    private static final int DAYS_PER_ERA = 146_097;
    private static final int MARCH_OF_YEAR_ZERO = -719_468;

    static final long DATE_PATTERN = (long) Bytes.WORD.get("0000-00-".getBytes(US_ASCII), 0);
    private static final long TIME_PATTERN = (long) Bytes.WORD.get("00:00:00".getBytes(US_ASCII), 0);

    /** The digits of the days from 1970 to 2059, since working them out is a long chain of divisions. */
    private static final long[] USUAL_DAYS =
            LongStream.range(0, 1 << 15).map(day -> Digits.spread(date(day))).toArray();

    private Calendars() {}

    /** The date and time so many microseconds after the start of 1970. */
    public static LocalDateTime moment(long micros) {
        return LocalDate.EPOCH.atStartOfDay().plus(micros, ChronoUnit.MICROS);
    }

    public static long epochDay(int year, int month, int day) {
        long marchYear = month <= 2 ? year - 1 : year;
        int dayOfYear = (153 * (month <= 2 ? month + 9 : month - 3) + 2) / 5 + day - 1;
        return marchYear * 365
                + (marchYear >> 2)
                - Math.floorDiv(marchYear, 100)
                + Math.floorDiv(marchYear, 400)
                + dayOfYear
                + MARCH_OF_YEAR_ZERO;
    }

    /** Writes yyyy-mm-dd. A year before 1 is written as its number BC. */
    static int date(long epochDay, byte[] out, int at) {
        long digits;
        if (epochDay >= 0 && epochDay < USUAL_DAYS.length) {
            digits = USUAL_DAYS[(int) epochDay];
        } else {
            long date = date(epochDay);
            at = date >= 100_000_000 ? Digits.integer(date / 100_000_000, out, at) : at;
            digits = Digits.spread(date % 100_000_000);
        }
        Bytes.WORD.set(out, at, digits & 0xffffffffL | (digits >>> 32 & 0xffff) << 40 | DATE_PATTERN);
        Bytes.WORD.set(out, at + 8, digits >>> 48 | Bytes.repeated('0'));
        return at + 10;
    }

    /** As the number yyyymmdd. */
    private static long date(long epochDay) {
        long quarters = 4 * (epochDay - MARCH_OF_YEAR_ZERO) + 3;
        long century = Math.floorDiv(quarters, DAYS_PER_ERA);
        int inCentury = (int) (quarters - century * DAYS_PER_ERA) | 3;
        int dayOfYear = inCentury % 1461 >> 2;
        int marchMonth = (5 * dayOfYear + 2) / 153;
        long year = century * 100 + inCentury / 1461 + (marchMonth >= 10 ? 1 : 0);
        if (year < 1) {
            year = 1 - year;
        }

        long month = marchMonth < 10 ? marchMonth + 3 : marchMonth - 9;
        long day = dayOfYear - (153 * marchMonth + 2) / 5 + 1L;
        return year * 10_000 + month * 100 + day;
    }

    /** Writes hh:mm:ss, and a fraction if there is one. */
    static int time(long micros, byte[] out, int at) {
        int seconds = (int) (micros / MICROS_PER_SECOND);
        int fraction = (int) (micros - seconds * MICROS_PER_SECOND);
        long digits = Digits.spreadPairs(seconds / 3600 | seconds / 60 % 60 << 16 | (long) (seconds % 60) << 32);
        Bytes.WORD.set(out, at, digits & 0xffff | (digits >>> 16 & 0xffff) << 24 | digits >>> 32 << 48 | TIME_PATTERN);
        at += 8;
        if (fraction != 0) {
            out[at] = '.';
            at = Digits.padded(fraction, Type.MICRO_DIGITS, out, at + 1);
            while (out[at - 1] == '0') {
                at--;
            }
        }
        return at;
    }

    static int era(long epochDay, byte[] out, int at) {
        return epochDay < FIRST_DAY_AD ? Digits.ascii(" BC", out, at) : at;
    }
}
