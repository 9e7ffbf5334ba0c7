package xfer.engine;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import xfer.core.Json;
import xfer.core.Run;
import xfer.core.XferException;
import xfer.core.db.Session;
import xfer.core.db.SqlText;

/** Runs the user's own statement and prints what it returns. */
public final class Evaluator {
    /** How rows are printed. */
    public enum Style {
        TABLE,
        CSV,
        JSON
    }

    private static final Pattern QUERY = Pattern.compile("(?is)[\\s(]*(SELECT|WITH|VALUES|TABLE)\\b.*");
    private static final Pattern JSON_NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");
    private static final int MAX_WIDTH = 20;

    private final Style style;
    private final PrintWriter out;
    private final Run run;

    public Evaluator(Style style, PrintWriter out, Run run) {
        this.style = style;
        this.out = out;
        this.run = run;
    }

    public void run(Session session, String sql) throws SQLException {
        Connection connection = session.connection();
        // Drivers stream only inside a transaction, and some statements refuse to run in one.
        boolean query = QUERY.matcher(sql).matches();
        session.confine(SqlText.of(sql));
        if (query) {
            connection.setAutoCommit(false);
        }
        try (Statement statement = connection.createStatement()) {
            if (query) {
                session.sampler().stream(statement);
            }
            if (statement.execute(sql)) {
                print(statement.getResultSet());
            } else {
                run.note(statement.getUpdateCount() + " row(s) updated.");
            }
        }
        if (!connection.getAutoCommit()) {
            connection.commit();
        }
    }

    private void print(ResultSet rows) throws SQLException {
        ResultSetMetaData metadata = rows.getMetaData();
        List<String> names = new ArrayList<>();
        int[] widths = new int[metadata.getColumnCount()];
        int[] types = new int[widths.length];
        for (int i = 0; i < widths.length; i++) {
            names.add(metadata.getColumnLabel(i + 1));
            widths[i] = Math.max(names.get(i).length(), Math.min(MAX_WIDTH, metadata.getColumnDisplaySize(i + 1)));
            types[i] = metadata.getColumnType(i + 1);
        }
        String rule = "-".repeat(Arrays.stream(widths).sum() + 3 * widths.length + 1) + "\n";
        out.print(
                switch (style) {
                    case TABLE -> rule + each(widths, "| ", "", "\n", i -> cell(names.get(i), widths[i])) + rule;
                    case CSV -> each(widths, "", ",", "\n", i -> csv(names.get(i)));
                    case JSON -> "[";
                });
        for (long count = 0; rows.next(); count++) {
            @Nullable String[] values = new String[widths.length];
            for (int i = 0; i < values.length; i++) {
                values[i] = text(rows, i + 1, types[i]);
            }
            out.print(
                    switch (style) {
                        case TABLE ->
                            each(widths, "| ", "", "\n", i -> cell(requireNonNullElse(values[i], "(null)"), widths[i]));
                        case CSV -> each(widths, "", ",", "\n", i -> csv(values[i]));
                        case JSON ->
                            each(
                                    widths,
                                    count == 0 ? "\n{" : ",\n{",
                                    ",",
                                    "}",
                                    i -> Json.line(names.get(i)) + ":" + json(values[i], types[i]));
                    });
            if (count % 1024 == 1023 && out.checkError()) {
                throw XferException.failed("Standard output was closed or is full.");
            }
            run.check();
        }
        out.print(style == Style.TABLE ? rule : style == Style.JSON ? "\n]\n" : "");
    }

    private static String each(
            int[] columns, String prefix, String separator, String suffix, IntFunction<String> field) {
        return IntStream.range(0, columns.length).mapToObj(field).collect(joining(separator, prefix, suffix));
    }

    private static @Nullable String text(ResultSet rows, int column, int type) throws SQLException {
        if (type == Types.BINARY || type == Types.VARBINARY || type == Types.LONGVARBINARY || type == Types.BLOB) {
            byte[] bytes = rows.getBytes(column);
            return bytes == null ? null : HexFormat.ofDelimiter(" ").formatHex(bytes);
        }
        return rows.getString(column);
    }

    private static String cell(String value, int width) {
        return value + " ".repeat(Math.max(0, width - value.length())) + " | ";
    }

    /** NULL is an empty field, and the empty string a quoted one. */
    private static String csv(@Nullable String value) {
        if (value == null) {
            return "";
        }
        return value.isEmpty() || value.chars().anyMatch(c -> ",\"\r\n".indexOf(c) >= 0)
                ? '"' + value.replace("\"", "\"\"") + '"'
                : value;
    }

    private static String json(@Nullable String value, int type) {
        if (value == null) {
            return "null";
        }
        return switch (type) {
            case Types.BOOLEAN, Types.BIT ->
                value.matches("t|true|1") ? "true" : value.matches("f|false|0") ? "false" : Json.line(value);
            case Types.TINYINT,
                    Types.SMALLINT,
                    Types.INTEGER,
                    Types.BIGINT,
                    Types.REAL,
                    Types.FLOAT,
                    Types.DOUBLE,
                    Types.NUMERIC,
                    Types.DECIMAL -> JSON_NUMBER.matcher(value).matches() ? value : Json.line(value);
            default -> Json.line(value);
        };
    }
}
