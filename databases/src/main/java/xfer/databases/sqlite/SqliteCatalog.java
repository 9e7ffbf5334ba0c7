package xfer.databases.sqlite;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.BadValue;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.database.Guard;
import xfer.api.database.Reference;
import xfer.api.database.Table;
import xfer.api.database.TargetCatalog;
import xfer.api.database.TargetColumn;
import xfer.databases.jdbc.Guards;
import xfer.values.Printer;
import xfer.values.text.Sets;

/** What SQLite's pragmas say of a load's target. */
record SqliteCatalog(SqliteSession session) implements TargetCatalog {
    /** A double holds every decimal of this many digits. */
    static final int EXACT_DIGITS = 15;

    private static final Pattern NUMBER =
            Pattern.compile("\\s*+[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d{1,9})?\\s*+");

    @Override
    public List<TargetColumn> columns(Table table) throws SQLException {
        return session.query(
                "SELECT name, lower(type), hidden, \"notnull\" OR pk, pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk'),"
                        + " (SELECT strict FROM pragma_table_list(?1)) FROM pragma_table_xinfo(?1) WHERE hidden <> 1 ORDER BY cid",
                row -> {
                    String sqlType = row.getString(2);
                    Type type = SqliteTypes.declared(sqlType);
                    // By SQLite's rules of affinity, these are the columns that leave text alone.
                    boolean keepsText = row.getBoolean(6)
                            || (!sqlType.contains("int") && sqlType.matches("|.*(char|clob|text|blob).*"));
                    return new TargetColumn(
                            new Column(row.getString(1), type, sqlType),
                            keepsText ? "text" : "numeric",
                            Sets.of(Map.of(
                                    TargetColumn.Trait.GENERATED,
                                    row.getInt(3) > 1,
                                    TargetColumn.Trait.NOT_NULL,
                                    row.getBoolean(4),
                                    TargetColumn.Trait.COUNTER,
                                    row.getBoolean(5),
                                    TargetColumn.Trait.UNTYPED,
                                    sqlType.isEmpty()
                                            || sqlType.equals("any")
                                            || SqliteTypes.isFreeText(type.kind()))));
                },
                table.name());
    }

    /** SQLite stores a decimal as an integer or a double, and in most columns turns text that looks like a number into one. */
    @Override
    public Guard guard(Column column, String declaration) {
        if (column.sqlType().equals(StoredValues.TYPE)) {
            return Guard.NONE;
        }
        if (column.kind() == Kind.STRING && declaration.equals("numeric")) {
            return Guards.of(Guards.requiring(
                    text -> !NUMBER.matcher(text).matches() || text.equals(asStored(new BigDecimal(text.strip()))),
                    "SQLite would store as a number that is spelled otherwise; declare the column as TEXT"));
        }

        return column.kind() != Kind.DECIMAL
                        || (column.type().inline() && column.type().precision() <= EXACT_DIGITS)
                ? Guard.NONE
                : Guards.ofValues((cells, row, conventions) -> {
                    BigDecimal value = cells.decimal(column.type(), row);
                    if (!Double.isFinite(value.doubleValue())) {
                        throw new BadValue("is too large for a double; declare the column as TEXT");
                    }
                    if (new BigDecimal(asStored(value)).compareTo(value) != 0) {
                        conventions.rounding("SQLite would round to a double; declare the column as TEXT", cells);
                    }
                });
    }

    static boolean isInteger(BigDecimal value) {
        return value.precision() - value.scale() <= 19
                && value.stripTrailingZeros().scale() <= 0
                && value.toBigInteger().bitLength() < Long.SIZE;
    }

    /** The value as an import would read it back. */
    private static String asStored(BigDecimal value) {
        return isInteger(value)
                ? value.toBigInteger().toString()
                : Printer.of(Type.of(Kind.DOUBLE), ZoneOffset.UTC)
                        .text(Double.doubleToRawLongBits(value.doubleValue()));
    }

    @Override
    public Procedure procedure(@Nullable String schema, String name) {
        throw XferException.usage("SQLite has no stored procedures. Name a table with --table.");
    }

    @Override
    public boolean storesMisfits() {
        return true;
    }

    @Override
    public boolean writesInParallel() {
        return false;
    }

    @Override
    public List<String> cascades(Table table) throws SQLException {
        return session.strings(
                "SELECT DISTINCT m.name FROM sqlite_master m, pragma_foreign_key_list(m.name) f WHERE m.type = 'table' AND f.\"table\" = ? COLLATE NOCASE"
                        + " AND m.name <> ? AND f.on_delete IN ('CASCADE', 'SET NULL', 'SET DEFAULT')",
                table.name(),
                table.name());
    }

    @Override
    public List<Reference> references(Table table) throws SQLException {
        record Part(String table, String column, @Nullable String referred, String onDelete) {}
        List<Reference> references = new ArrayList<>();
        for (List<Part> parts : session.grouped(
                        "SELECT f.id || ' ' || m.name, m.name, \"from\", \"to\", on_delete FROM sqlite_master m, pragma_foreign_key_list(m.name) f"
                                + " WHERE m.type = 'table' AND f.\"table\" = ? COLLATE NOCASE ORDER BY seq",
                        row -> new Part(row.getString(2), row.getString(3), row.getString(4), row.getString(5)),
                        table.name())
                .values()) {
            Part first = parts.get(0);
            references.add(new Reference(
                    "",
                    session.table(null, first.table()),
                    parts.stream().map(Part::column).toList(),
                    first.referred() == null
                            ? table.primaryKey()
                            : parts.stream()
                                    .flatMap(part -> Stream.ofNullable(part.referred()))
                                    .toList(),
                    Reference.OnDelete.of(first.onDelete())));
        }
        return references;
    }

    @Override
    public List<String> parents(Table table) throws SQLException {
        return session.strings(
                "SELECT DISTINCT m.name FROM pragma_foreign_key_list(?) f, sqlite_master m WHERE m.name = f.\"table\" COLLATE NOCASE",
                table.name());
    }
}
