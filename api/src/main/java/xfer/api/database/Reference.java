package xfer.api.database;

import java.util.List;

/**
 * A foreign key, as the table that it refers to sees it.
 *
 * @param table the one that refers, which may be in another schema
 * @param referred the columns that it refers to, in the order of its own
 */
public record Reference(String name, Table table, List<String> columns, List<String> referred, OnDelete onDelete) {
    /** What the database does to a row when the one that it refers to is deleted. */
    public enum OnDelete {
        NOTHING,
        SET_NULL,

        /** It deletes the row, or gives it its default. */
        OTHER;

        /** For an action in the words of standard SQL. */
        public static OnDelete of(String action) {
            return action.matches("NO ACTION|RESTRICT") ? NOTHING : action.equals("SET NULL") ? SET_NULL : OTHER;
        }
    }

    public boolean setsNull() {
        return onDelete == OnDelete.SET_NULL;
    }
}
