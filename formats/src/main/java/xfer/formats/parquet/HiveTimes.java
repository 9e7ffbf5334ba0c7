package xfer.formats.parquet;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Vector;
import xfer.api.file.Chunk;
import xfer.api.file.ChunkReader;
import xfer.api.file.SourceFile;
import xfer.values.Calendars;
import xfer.values.CellText;
import xfer.values.ZoneClock;

/**
 * Parquet as Hive writes it. Timestamps are shifted from its own zone to UTC, and days before October 1582 are counted in the Julian
 * calendar. The footer says how, so that both can be undone.
 */
record HiveTimes(ChunkReader stored, List<Column> columns, Map<String, String> notes) implements ChunkReader {
    /** Before 3.1.2 Hive did not record its zone, and its files read as any others. */
    static final String ZONE = "writer.time.zone";

    private static final long GREGORIAN = LocalDate.of(1582, 10, 15).toEpochDay();
    /** Java's old and new zone rules agree from here on. */
    private static final long MODERN = LocalDate.of(1900, 1, 3).toEpochDay();

    /** The file as it is to be read: its times become wall-clock ones in the writer's zone. */
    static SourceFile inWritersZone(SourceFile file, String zone) {
        boolean zoned = file.fields().stream().anyMatch(field -> field.kind() == Kind.INSTANT);
        return file.in(zoned ? ZoneId.of(zone, ZoneId.SHORT_IDS) : ZoneOffset.UTC);
    }

    @Override
    public @Nullable Pending next() throws IOException {
        Pending pending = stored.next();
        return pending == null
                ? null
                : new Pending(pending.memory(), () -> restored(pending.parse().call()));
    }

    @Override
    public void close() throws IOException {
        stored.close();
    }

    private Chunk restored(Chunk chunk) {
        SourceFile file = chunk.file();
        for (int field = 0; field < file.fieldCount(); field++) {
            Kind kind = file.fields().get(field).kind();
            int column = file.mapping().get(field);
            if (column >= 0
                    && (kind == Kind.DATE || kind == Kind.INSTANT)
                    && columns.get(column).kind() == Kind.INSTANT) {
                takeAsUtc(chunk.batch(), column, new ZoneClock(file.layout().zoneId()));
            }
            if (column >= 0 && kind == Kind.DATE && !Boolean.parseBoolean(notes.get("writer.date.proleptic"))) {
                restore(chunk, column, columns.get(column), GREGORIAN, HiveTimes::rebased);
            } else if (column >= 0 && kind == Kind.INSTANT) {
                boolean legacy = Boolean.parseBoolean(notes.get("writer.zone.conversion.legacy"));
                ZoneId zone = file.layout().zoneId();
                ZoneClock clock = new ZoneClock(zone);
                restore(chunk, column, columns.get(column), legacy ? MODERN : GREGORIAN + 1, wallClock -> {
                    long instant = rebased(clock.instant(wallClock));
                    return legacy
                            ? instant + 1000L * TimeZone.getTimeZone(zone).getOffset(instant / 1000)
                            : clock.wallClock(instant);
                });
            }
        }
        return chunk;
    }

    /**
     * Takes Hive's timestamps, which have no zone, as UTC when they go to a zoned column. Its other formats are read the same
     * way.
     */
    private static void takeAsUtc(Batch batch, int column, ZoneClock writers) {
        Vector vector = batch.vectors[column];
        for (int row = 0; row < batch.rows; row++) {
            if (vector.states[row] == Vector.VALUE) {
                vector.values[row] = writers.wallClock(vector.values[row]);
            }
        }
    }

    /**
     * Corrects the values before a given day. They have the target's type by now, so they are converted to wall-clock
     * microseconds and back.
     */
    private static void restore(Chunk chunk, int index, Column column, long before, LongUnaryOperator correction) {
        Batch batch = chunk.batch();
        Vector vector = batch.vectors[index];
        CellText texts = new CellText(column.type(), ZoneOffset.UTC);
        long unit = column.kind() == Kind.DATE ? Calendars.MICROS_PER_DAY : 1;
        boolean wallClock = List.of(Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT).contains(column.kind());
        String limit = LocalDate.ofEpochDay(before).toString();
        for (int row = 0; row < batch.rows; row++) {
            if (wallClock && vector.states[row] == Vector.VALUE) {
                if (vector.values[row] * unit < before * Calendars.MICROS_PER_DAY) {
                    vector.values[row] = Math.floorDiv(correction.applyAsLong(vector.values[row] * unit), unit);
                }
            } else if (requireNonNullElse(texts.text(vector, row), limit).compareTo(limit) < 0) {
                throw XferException.failed(
                        chunk.file().path() + " holds a time before " + limit + " for column " + column.name()
                                + ", which Hive stores in another calendar. Export it to a column of dates or timestamps.");
            }
        }
    }

    /** Takes a time's date in the Julian calendar, and returns the time with that same date in the Gregorian. */
    private static long rebased(long micros) {
        long day = Math.floorDiv(micros, Calendars.MICROS_PER_DAY);
        Calendar julian = new GregorianCalendar(TimeZone.getTimeZone("UTC"));
        julian.setTimeInMillis(day * Calendars.MICROS_PER_DAY / 1000);
        int year = julian.get(Calendar.YEAR);
        LocalDate named = LocalDate.of(julian.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year, 1, 1)
                .plusMonths(julian.get(Calendar.MONTH))
                .plusDays(julian.get(Calendar.DAY_OF_MONTH) - 1L);
        return micros + (named.toEpochDay() - day) * Calendars.MICROS_PER_DAY;
    }
}
