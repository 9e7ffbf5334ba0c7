package xfer.databases.ddl;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import xfer.values.sql.Sql;

/** How a database's catalog spells SQL. */
public enum Syntax {
    POSTGRESQL("'(?:[^']++|'')*+'", "\"(?:[^\"]++|\"\")*+\""),
    MYSQL("(?:_\\w++)?'(?:[^'\\\\]++|''|\\\\.)*+'", "`(?:[^`]++|``)*+`"),
    SQLITE("'(?:[^']++|'')*+'", "\"(?:[^\"]++|\"\")*+\"|`(?:[^`]++|``)*+`|\\[[^]]*+]"),
    STANDARD("[Nn]?'(?:[^']++|'')*+'", "\"(?:[^\"]++|\"\")*+\"");

    private static final Pattern ESCAPE = Pattern.compile("(?s)''|\\\\(.)");

    private final Pattern token;

    Syntax(String string, String name) {
        this.token = Pattern.compile(
                "(?s)(?<blank>\\s++|--[^\\n]*+|/\\*.*?(?:\\*/|\\z))|(?<bits>[xXbB]'\\w*+'|0x\\p{XDigit}++)|(?<string>"
                        + string + ")|(?<name>" + name + ")"
                        + "|(?<number>(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?)|(?<word>[\\w[^\\p{ASCII}]][\\w$[^\\p{ASCII}]]*+)"
                        + "|(?<symbol>::|<=>|[<>!=]=|<>|\\|\\||!?~~\\*?|.)");
    }

    /** Its named groups are "blank", and the {@link Clause.Kind}s. */
    Pattern token() {
        return token;
    }

    public String literal(String text) {
        return Sql.literal(this == MYSQL ? text.replace("\\", "\\\\") : text);
    }

    /** The text that a string literal stands for. */
    public String decoded(String literal) {
        String body = literal.substring(literal.indexOf('\'') + 1, literal.length() - 1);
        if (this != MYSQL) {
            return body.replace("''", "'");
        }
        return ESCAPE.matcher(body)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) == null
                                ? "'"
                                : switch (escape.group(1)) {
                                    case "n" -> "\n";
                                    case "r" -> "\r";
                                    case "0" -> "\0";
                                    case "Z" -> "\032";
                                    default -> escape.group(1);
                                }));
    }
}
