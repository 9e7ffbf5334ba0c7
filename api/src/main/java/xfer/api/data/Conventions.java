package xfer.api.data;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * How a text spells dates and numbers, where it cannot say so itself, and what may become of digits that a type has no room for.
 *
 * @param zone of zoned times that have no offset
 * @param dateFormat a {@link DateTimeFormatter} pattern, tried before the ISO form
 * @param round whether such a value is rounded and counted, rather than refused
 */
public record Conventions(ZoneId zone, @Nullable String dateFormat, boolean decimalComma, boolean round) {
    public static Conventions standard(ZoneId zone) {
        return new Conventions(zone, null, false, false);
    }

    /** The conventions of text that a program wrote, which needs no date pattern and no decimal comma. */
    public Conventions plain() {
        return new Conventions(zone, null, false, round);
    }

    /** Counts a value that is about to be rounded, or refuses it for this reason. */
    public void rounding(String reason, Vector cells) {
        if (!round) {
            throw new BadValue(reason, true);
        }
        cells.rounded++;
    }
}
