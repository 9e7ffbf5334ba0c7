package xfer.values.sql;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import xfer.values.text.Names;

/** What the user's name for a table means where no table has exactly that name: quotes are not part of it, and a dot follows a schema. */
public record TableName(@Nullable String schema, String name) {
    private static final String PART = "(\"(?:[^\"]|\"\")+\"|`(?:[^`]|``)+`|\\[[^]]+]|";
    private static final Pattern QUALIFIED = Pattern.compile("(?s)" + PART + "[^.\"`\\[]+)\\." + PART + ".+)");

    /** Parses a name. If a schema is given as well, a dot is part of the table's name. */
    public static TableName of(@Nullable String schema, String typed) {
        Matcher qualified = QUALIFIED.matcher(typed);
        return schema == null && qualified.matches()
                ? new TableName(Names.unquoted(qualified.group(1)), Names.unquoted(qualified.group(2)))
                : new TableName(schema, Names.unquoted(typed));
    }
}
