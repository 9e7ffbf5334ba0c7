package xfer.api.database;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table or a view, as the catalog has it.
 *
 * @param sql its quoted, qualified name
 * @param locator a pseudo-column that ranges of rows can be read by, such as ctid
 * @param invisible those of its columns that SELECT * leaves out
 * @param only whether it stands for its own rows alone, without those of the tables that inherit from it
 */
public record Table(
        String schema,
        String name,
        String sql,
        boolean view,
        List<String> columns,
        List<String> primaryKey,
        @Nullable Selected locator,
        List<String> invisible,
        boolean only) {
    public static final String ONLY = "ONLY ";

    public Table(
            String schema,
            String name,
            String sql,
            boolean view,
            List<String> columns,
            List<String> primaryKey,
            @Nullable Selected locator) {
        this(schema, name, sql, view, columns, primaryKey, locator, List.of(), false);
    }

    /** A table of which only the name is known, and perhaps some columns. */
    public static Table of(String schema, String name, String sql, List<String> columns) {
        return new Table(schema, name, sql, false, columns, List.of(), null);
    }

    /** What follows FROM or UPDATE. */
    public String rows() {
        return only ? ONLY + sql : sql;
    }

    public Table hiding(List<String> names) {
        return new Table(schema, name, sql, view, columns, primaryKey, locator, names, only);
    }

    public Table reached(String by, @Nullable Selected rowLocator) {
        return new Table(schema, name, by, view, columns, primaryKey, rowLocator, invisible, only);
    }
}
