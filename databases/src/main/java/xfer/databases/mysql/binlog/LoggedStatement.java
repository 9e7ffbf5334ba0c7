package xfer.databases.mysql.binlog;

import static java.util.stream.Collectors.joining;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import xfer.values.text.Names;

/**
 * A statement that the log has as text. It is not parsed: it may have changed each table that it names, unless it is of a kind that changes no row.
 *
 * @param schema the one that was in use
 */
record LoggedStatement(String schema, String text) {
    /** Comments, and the start of one that the server runs. */
    private static final Pattern LEAD = Pattern.compile("(?s)(?:\\s++|/\\*M?!\\d*+|/\\*.*?\\*/|(?:--|#)[^\\n]*+)*+");

    private static final Pattern HARMLESS = Pattern.compile(
            "(?i)(?:BEGIN|COMMIT|SAVEPOINT|RELEASE|XA|GRANT|REVOKE|FLUSH|ANALYZE|OPTIMIZE|INSTALL|UNINSTALL|SET\\s+(?:PASSWORD|DEFAULT\\s+ROLE)"
                    + "|CREATE(?!\\s+OR\\s+REPLACE\\s+(?:TABLE|DATABASE|SCHEMA))|ALTER\\s+(?:ALGORITHM|DEFINER|INSTANCE|DATABASE|SCHEMA)"
                    + "|(?:DROP|ALTER|RENAME)\\s+(?:TEMPORARY|USER|ROLE|VIEW|TRIGGER|PROCEDURE|FUNCTION|EVENT|SEQUENCE|SERVER))\\b");

    private static final Pattern DEFINING = Pattern.compile("(?i)(?:ALTER|CREATE|DROP|RENAME|TRUNCATE|REPAIR)\\b");
    private static final Pattern OF_SCHEMA =
            Pattern.compile("(?i)(?:DROP|CREATE\\s+OR\\s+REPLACE)\\s+(?:DATABASE|SCHEMA)\\b");
    private static final String NAME = "(`(?:[^`]|``)++`|[\\w$]++)";
    private static final Pattern TRUNCATE =
            Pattern.compile("(?i)TRUNCATE\\s+(?:TABLE\\s+)?+(?:" + NAME + "\\.)?" + NAME + "\\s*");

    static LoggedStatement of(String schema, String logged) {
        Matcher lead = LEAD.matcher(logged);
        return new LoggedStatement(schema, logged.substring(lead.lookingAt() ? lead.end() : 0));
    }

    boolean startsWith(String words) {
        return text.regionMatches(true, 0, words, 0, words.length());
    }

    boolean harmless() {
        return text.isEmpty() || HARMLESS.matcher(text).lookingAt();
    }

    boolean defines() {
        return DEFINING.matcher(text).lookingAt();
    }

    boolean truncates(Watched table) {
        Matcher names = TRUNCATE.matcher(text);
        return names.matches()
                && table.name().equals(Names.unquoted(names.group(2)))
                && table.schema().equals(names.group(1) == null ? schema : Names.unquoted(names.group(1)));
    }

    /** One that changes rows may reach any table of its schema, through a view, a trigger or a function. So may one whose names cannot be read. */
    boolean mayChange(Watched table) {
        boolean legible = text.indexOf('\uFFFD') < 0;
        if (!schema.equalsIgnoreCase(table.schema()) && !names(table.schema()) && legible) {
            return false;
        }
        return !defines()
                || !legible
                || names(table.name())
                || (OF_SCHEMA.matcher(text).lookingAt() && names(table.schema()));
    }

    private boolean names(String name) {
        String spellings = Stream.of(name, name.replace("`", "``"), name.replace("\"", "\"\""))
                .distinct()
                .map(Pattern::quote)
                .collect(joining("|"));
        return Pattern.compile("(?iu)(?<![\\w$])(?:" + spellings + ")(?![\\w$])")
                .matcher(text)
                .find();
    }
}
