package xfer.databases.sqlite;

import static java.util.Objects.requireNonNullElse;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sqlite.core.CoreStatement;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.database.Selected;

/** SQLite's declared types as xfer's. They are only a hint: any column can hold any value. */
final class SqliteTypes {
    private static final Pattern DECIMAL =
            Pattern.compile("(?:decimal|numeric)\\s*\\(\\s*(\\d{1,3})\\s*(?:,\\s*(\\d{1,3})\\s*)?\\)");

    /** Patterns of declared types: in the order of SQLite's own rules of affinity, then the names that people give to what it lacks. */
    private static final List<Map.Entry<String, Kind>> KINDS = List.of(
            Map.entry("(?!.*point).*int(eger|[248])?\\b.*", Kind.LONG),
            Map.entry(".*(char|clob|text).*", Kind.STRING),
            Map.entry(".*(blob|binary).*", Kind.BINARY),
            Map.entry(".*(real|floa|doub).*", Kind.DOUBLE),
            Map.entry("decimal|numeric", Kind.DECIMAL),
            Map.entry("bool(ean)?", Kind.BOOLEAN),
            Map.entry("(datetime|timestamp)(\\(\\d\\))?", Kind.TIMESTAMP),
            Map.entry("time(\\(\\d\\))?", Kind.TIME),
            Map.entry("date", Kind.DATE));

    private SqliteTypes() {}

    static List<Selected> describe(SqliteSession session, String query) throws SQLException {
        List<Selected> columns = new ArrayList<>();
        try (PreparedStatement statement = session.connection().prepareStatement(query)) {
            ((CoreStatement) statement).pointer.<SQLException>safeRunConsume((database, pointer) -> {
                for (int i = 0; i < database.column_count(pointer); i++) {
                    String name = database.column_name(pointer, i);
                    String reference = session.quote(name);
                    String sqlType = requireNonNullElse(database.column_decltype(pointer, i), "")
                            .toLowerCase(Locale.ROOT);
                    Type declared = sqlType.isEmpty() || sqlType.equals("any")
                            ? found(session, query, reference)
                            : declared(sqlType);

                    columns.add(new Selected(
                            new Column(name, isFreeText(declared.kind()) ? Type.STRING : declared, sqlType),
                            reference,
                            reference,
                            declared));
                }
            });
        }
        return columns;
    }

    /** Whether the column holds dates or times. SQLite has no type for them, so text files get them as they were stored. */
    static boolean isFreeText(Kind kind) {
        return kind == Kind.DATE || kind == Kind.TIME || kind == Kind.TIMESTAMP;
    }

    static Type declared(String sqlType) {
        Matcher decimal = DECIMAL.matcher(sqlType);
        if (decimal.matches()) {
            return Type.decimal(
                    Integer.parseInt(decimal.group(1)), Integer.parseInt(requireNonNullElse(decimal.group(2), "0")));
        }
        return Type.of(KINDS.stream()
                .filter(rule -> sqlType.matches(rule.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(Kind.STRING));
    }

    /** A column with no declared type takes the type that all its values have. */
    private static Type found(SqliteSession session, String query, String reference) throws SQLException {
        List<String> classes = session.strings("SELECT DISTINCT typeof(" + reference + ") FROM (" + query + ") WHERE "
                + reference + " IS NOT NULL LIMIT 2");
        return classes.size() == 1 ? declared(classes.get(0)) : Type.STRING;
    }
}
