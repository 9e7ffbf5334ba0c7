package xfer.values;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.api.data.BadValue;

/** Turns instants into wall-clock times and back. It remembers the last stretch between transitions, so it serves one thread. */
public final class ZoneClock {
    /** No transition moves the clock further than this. */
    private static final long MARGIN = 2 * 86_400;

    private final ZoneId zone;
    private final ZoneRules rules;
    private long steadyFrom = Long.MAX_VALUE;
    private long steadyTo = Long.MIN_VALUE;
    private int offset;
    private boolean repeated;

    public ZoneClock(ZoneId zone) {
        this.zone = zone;
        this.rules = zone.getRules();
    }

    public long wallClock(long instantMicros) {
        long second = Math.floorDiv(instantMicros, Calendars.MICROS_PER_SECOND);
        repeated = false;
        if (second < steadyFrom || second >= steadyTo) {
            locate(second);
            repeated = rules.getValidOffsets(LocalDateTime.ofEpochSecond(second + offset, 0, ZoneOffset.UTC))
                            .size()
                    > 1;
        }
        return instantMicros + offset * Calendars.MICROS_PER_SECOND;
    }

    /** The offset of the last time that was converted, if its wall-clock time occurs twice. Otherwise null. */
    public @Nullable ZoneOffset distinguishingOffset() {
        return repeated ? ZoneOffset.ofTotalSeconds(offset) : null;
    }

    public long instant(long wallClockMicros) {
        long local = Math.floorDiv(wallClockMicros, Calendars.MICROS_PER_SECOND);
        if (local - offset < steadyFrom || local - offset >= steadyTo) {
            List<ZoneOffset> offsets = rules.getValidOffsets(LocalDateTime.ofEpochSecond(local, 0, ZoneOffset.UTC));
            if (offsets.size() != 1) {
                throw new BadValue((offsets.isEmpty() ? "never occurs in " : "occurs twice in ") + zone
                        + "; add its offset, or name the file's zone with --time-zone");
            }
            locate(local - offsets.get(0).getTotalSeconds());
        }
        return wallClockMicros - offset * Calendars.MICROS_PER_SECOND;
    }

    private void locate(long second) {
        Instant instant = Instant.ofEpochSecond(second);
        ZoneOffsetTransition before = rules.previousTransition(instant.plusSeconds(1));
        ZoneOffsetTransition after = rules.nextTransition(instant);
        offset = rules.getOffset(instant).getTotalSeconds();
        steadyFrom = before == null ? Long.MIN_VALUE : before.toEpochSecond() + MARGIN;
        steadyTo = after == null ? Long.MAX_VALUE : after.toEpochSecond() - MARGIN;
    }
}
