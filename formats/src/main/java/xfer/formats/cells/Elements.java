package xfer.formats.cells;

import java.io.IOException;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import xfer.api.data.BadValue;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.values.Calendars;
import xfer.values.JsonCells;
import xfer.values.ZoneClock;

/** The plain values inside a file's nested ones. Their dates and times are those that the program that wrote them shows. */
public record Elements(Map<String, String> metadata) {
    /** For a file that says nothing of calendars. */
    public static final Elements AS_STORED = new Elements(Map.of());

    /** Decodes the next value of some input into row 0. */
    @FunctionalInterface
    public interface Decoder<T> {
        void read(T in, Vector cell) throws IOException;
    }

    /** Hive's timestamps have no zone, though they are stored as instants. */
    public Type type(Type stored) {
        return stored.kind() == Kind.INSTANT && HiveCalendar.of(metadata).isPresent()
                ? Type.of(Kind.TIMESTAMP)
                : stored;
    }

    /** @param legacy picks the switch by which Spark says that such values are in its old calendar */
    public <T> NestedText.Value<T> value(
            Type stored, Predicate<SparkCalendar> legacy, Decoder<T> decoder, NestedText text) {
        Kind kind = stored.kind();
        SparkCalendar spark = new SparkCalendar(metadata);
        Consumer<Vector> mend = legacy.test(spark)
                ? cell -> spark.restore(kind, cell, 1)
                : HiveCalendar.of(metadata)
                        .flatMap(hive -> hive.correction(kind)
                                .map(correction ->
                                        kind == Kind.DATE ? dates(correction) : timestamps(hive.zone(), correction)))
                        .orElse(cell -> {});
        JsonCells spelling = new JsonCells(type(stored));
        return in -> {
            Vector cell = text.scratch();
            decoder.read(in, cell);
            mend.accept(cell);
            if (stored.json()
                    && cell.states[0] == Vector.VALUE
                    && !JsonCells.isJson(cell.heap.array, cell.from(0), cell.to(0))) {
                throw new IOException("it holds " + BadValue.show(cell.text(0)) + " where its schema promises JSON");
            }
            text.add(spelling);
        };
    }

    private static Consumer<Vector> dates(HiveCalendar.Correction correction) {
        return cell -> {
            if (cell.states[0] == Vector.VALUE) {
                cell.values[0] = correction.apply(cell.values[0] * Calendars.MICROS_PER_DAY) / Calendars.MICROS_PER_DAY;
            }
        };
    }

    private static Consumer<Vector> timestamps(ZoneId zone, HiveCalendar.Correction correction) {
        ZoneClock clock = new ZoneClock(zone);
        return cell -> {
            if (cell.states[0] == Vector.VALUE) {
                cell.values[0] = correction.apply(clock.wallClock(cell.values[0]));
            } else if (cell.states[0] == Vector.VERBATIM) {
                OffsetDateTime fine = OffsetDateTime.parse(cell.text(0).replace(' ', 'T'));
                long micros = fine.toEpochSecond() * Calendars.MICROS_PER_SECOND + fine.getNano() / 1000;
                cell.setTime(0, Kind.TIMESTAMP, correction.apply(clock.wallClock(micros)), fine.getNano() % 1000);
            }
        };
    }
}
