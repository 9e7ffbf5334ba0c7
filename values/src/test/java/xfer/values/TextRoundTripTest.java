package xfer.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.zone.ZoneOffsetTransition;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.api.data.BadValue;
import xfer.api.data.Bytes;
import xfer.api.data.Conventions;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;

/** Seeded checks of the hand-tuned printers and parsers against the JDK's. */
class TextRoundTripTest {
    private static final int SAMPLES = 50_000;
    private final Random random = new Random(42);

    private static long parse(Type type, ZoneId zone, String text) {
        Vector cell = new Vector(1, new Bytes(0));
        byte[] bytes = text.getBytes(UTF_8);
        Parser.of(type, Conventions.standard(zone)).parse(bytes, 0, bytes.length, cell, 0);
        assertThat(cell.states[0]).isEqualTo(Vector.VALUE);
        return cell.values[0];
    }

    private static void assertRoundTrip(Type type, long value, String text) {
        assertThat(Printer.of(type, ZoneOffset.UTC).text(value)).isEqualTo(text);
        assertThat(parse(type, ZoneOffset.UTC, text)).isEqualTo(value);
    }

    @Test
    void numbers() {
        assertRoundTrip(Type.of(Kind.LONG), Long.MIN_VALUE, "-9223372036854775808");
        for (int i = 0; i < SAMPLES; i++) {
            long value = random.nextLong() >> random.nextInt(64);
            long unscaled = value % Digits.powerOfTen(18);
            int scale = random.nextInt(19);
            assertRoundTrip(Type.of(Kind.LONG), value, Long.toString(value));
            assertRoundTrip(
                    Type.decimal(18, scale),
                    unscaled,
                    BigDecimal.valueOf(unscaled, scale).toPlainString());
        }
    }

    @Test
    void dates() {
        for (int i = 0; i < SAMPLES; i++) {
            LocalDate date = LocalDate.ofEpochDay(random.nextInt(8_000_000) - 2_400_000);
            assertRoundTrip(
                    Type.of(Kind.DATE),
                    date.toEpochDay(),
                    String.format(
                            Locale.ROOT,
                            "%04d-%02d-%02d%s",
                            date.get(ChronoField.YEAR_OF_ERA),
                            date.getMonthValue(),
                            date.getDayOfMonth(),
                            date.getYear() < 1 ? " BC" : ""));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"America/New_York", "Australia/Lord_Howe", "Pacific/Apia", "Europe/London"})
    void instantsNearTransitions(String name) {
        ZoneId zone = ZoneId.of(name);
        Type type = Type.of(Kind.INSTANT);
        Printer printer = Printer.of(type, zone);
        List<ZoneOffsetTransition> transitions = zone.getRules().getTransitions();
        for (int i = 0; i < SAMPLES / 10; i++) {
            long second = transitions.get(random.nextInt(transitions.size())).toEpochSecond()
                    + (random.nextInt(600_000) - 300_000 >> random.nextInt(12));
            String text = printer.text(second * 1_000_000);
            assertThat(text)
                    .startsWith(Instant.ofEpochSecond(second)
                            .atZone(zone)
                            .format(DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss'.0'", Locale.ROOT)));
            assertThat(parse(type, zone, text)).isEqualTo(second * 1_000_000);
        }
    }

    @Test
    void utf8IsJudgedAsTheJdkJudgesIt() {
        byte[] interesting = HexFormat.of().parseHex("41808f909fa0bfc0c2dfe0edeff0f4f5");
        for (int i = 0; i < SAMPLES; i++) {
            byte[] bytes = new byte[1 + random.nextInt(4)];
            for (int at = 0; at < bytes.length; at++) {
                bytes[at] = interesting[random.nextInt(interesting.length)];
            }
            String decoded = new String(bytes, UTF_8);
            if (Arrays.equals(decoded.getBytes(UTF_8), bytes)) {
                assertThat(Utf8.length(bytes, 0, bytes.length)).isEqualTo(decoded.codePointCount(0, decoded.length()));
            } else {
                assertThatThrownBy(() -> Utf8.length(bytes, 0, bytes.length)).isInstanceOf(BadValue.class);
            }
        }
    }
}
