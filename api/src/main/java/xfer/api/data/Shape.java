package xfer.api.data;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What the text of a {@link Kind#STRING} cell is known to spell.
 *
 * @param element the type of a list's elements; null for all other forms
 */
public record Shape(Form form, @Nullable Type element) {
    /** Lists, maps and structs are compact JSON, whose values are spelled as in JSON Lines. */
    public enum Form {
        /** Any JSON value, as its source spelled it. */
        JSON,
        /** 36 characters, with digits in lower case. */
        UUID,
        /** A JSON array. */
        LIST,
        /** A list in a binary form, in which a database hands it on. No sink asks for it, and no file records it. */
        PACKED_LIST,
        /** A JSON object, with the keys as text. */
        MAP,
        /** A JSON object, with a key for each field. */
        STRUCT
    }

    @Override
    public String toString() {
        return form.name().toLowerCase(Locale.ROOT) + (element == null ? "" : "<" + element + ">");
    }
}
