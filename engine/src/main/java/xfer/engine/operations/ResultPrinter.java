package xfer.engine.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.file.BatchWriter;
import xfer.api.file.Layout;
import xfer.api.file.TextDialect;
import xfer.engine.pipeline.Engine;

/** Prints a result in the driver's own text: as a table, or through the writers of text and of JSON Lines. */
record ResultPrinter(Engine engine, ResultSet rows, PrintWriter out) {
    private static final Pattern JSON_NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");
    private static final int MAX_WIDTH = 20;

    /** NULL is an empty field, and the empty string a quoted one. */
    private static final TextDialect CSV =
            new TextDialect(",", "\n", TextDialect.Quoting.AS_NEEDED, "\"", "\"", "", "", true, null);

    void print(Eval.Style style) throws SQLException, IOException {
        ResultSetMetaData metadata = rows.getMetaData();
        List<Column> columns = new ArrayList<>();
        for (int i = 1; i <= metadata.getColumnCount(); i++) {
            columns.add(new Column(metadata.getColumnLabel(i), Type.of(kind(metadata.getColumnType(i))), ""));
        }
        switch (style) {
            case TABLE -> table(columns);
            case CSV ->
                write(
                        columns,
                        columns.stream().map(column -> column.as(Type.STRING)).toList(),
                        Layout.of("text", CSV, "UTC", false),
                        out::print);
            case JSON -> {
                AtomicReference<String> separator = new AtomicReference<>("\n");
                out.print("[");
                write(
                        columns,
                        columns.stream()
                                .map(column -> column.kind() == Kind.BINARY ? column.as(Type.STRING) : column)
                                .toList(),
                        Layout.of("jsonl", null, "UTC", false),
                        text -> text.lines().forEach(object -> out.print(separator.getAndSet(",\n") + object)));
                out.print("\n]\n");
            }
        }
    }

    /** A decimal with no declared digits keeps the driver's spelling. */
    private static Kind kind(int type) {
        return switch (type) {
            case Types.BOOLEAN, Types.BIT -> Kind.BOOLEAN;
            case Types.TINYINT,
                    Types.SMALLINT,
                    Types.INTEGER,
                    Types.BIGINT,
                    Types.REAL,
                    Types.FLOAT,
                    Types.DOUBLE,
                    Types.NUMERIC,
                    Types.DECIMAL -> Kind.DECIMAL;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Kind.BINARY;
            default -> Kind.STRING;
        };
    }

    private @Nullable String text(List<Column> columns, int index) throws SQLException {
        if (columns.get(index).kind() != Kind.BINARY) {
            return rows.getString(index + 1);
        }
        byte[] bytes = rows.getBytes(index + 1);
        return bytes == null ? null : HexFormat.ofDelimiter(" ").formatHex(bytes);
    }

    private boolean next(long count) throws SQLException {
        if (count % 1024 == 1023 && out.checkError()) {
            throw XferException.failed("Standard output was closed or is full.");
        }
        engine.run().check();
        return rows.next();
    }

    private void table(List<Column> columns) throws SQLException {
        int[] widths = new int[columns.size()];
        StringBuilder line = new StringBuilder("| ");
        for (int i = 0; i < widths.length; i++) {
            widths[i] = Math.max(
                    columns.get(i).name().length(),
                    Math.min(MAX_WIDTH, rows.getMetaData().getColumnDisplaySize(i + 1)));
            line.append(cell(columns.get(i).name(), widths[i]));
        }
        String rule = "-".repeat(line.length() - 1) + "\n";
        out.print(rule + line + "\n" + rule);
        for (long count = 0; next(count); count++) {
            line.setLength(2);
            for (int i = 0; i < widths.length; i++) {
                line.append(cell(requireNonNullElse(text(columns, i), "(null)"), widths[i]));
            }
            out.print(line + "\n");
        }
        out.print(rule);
    }

    private static String cell(String value, int width) {
        return value + " ".repeat(Math.max(0, width - value.length())) + " | ";
    }

    /**
     * Writes through a format's writer. That flushes only between values, so its output always ends at a whole character, and
     * in JSON at a whole line.
     */
    private void write(List<Column> columns, List<Column> written, Layout layout, Consumer<String> printer)
            throws SQLException, IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BatchWriter writer = engine.plugins().format(layout.format()).writer(bytes, written, layout, 0);
        Batch batch = new Batch(columns.size());
        BatchConsumer print = full -> {
            writer.accept(full);
            printer.accept(bytes.toString(UTF_8));
            bytes.reset();
        };
        for (long count = 0; next(count); count++) {
            for (int i = 0; i < columns.size(); i++) {
                set(text(columns, i), written.get(i).kind(), batch.vectors[i], batch.rows);
            }
            batch.endRow(print);
        }
        batch.drain(print);
        writer.finish();
        printer.accept(bytes.toString(UTF_8));
    }

    private static void set(@Nullable String text, Kind kind, Vector cells, int row) {
        if (text == null) {
            cells.setNull(row);
        } else if (kind == Kind.BOOLEAN && text.matches("t|true|1|f|false|0")) {
            cells.set(row, text.matches("t|true|1") ? 1 : 0);
        } else if (kind == Kind.STRING
                || (kind == Kind.DECIMAL && JSON_NUMBER.matcher(text).matches())) {
            cells.setText(row, text);
        } else {
            cells.setVerbatim(row, text);
        }
    }
}
