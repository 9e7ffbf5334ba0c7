package xfer.databases.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Column;
import xfer.api.database.Sampler;
import xfer.api.database.Selected;
import xfer.api.database.Selection;
import xfer.api.database.Table;
import xfer.databases.jdbc.SteadySql;
import xfer.values.sql.Sql;
import xfer.values.sql.SqlText;

/** Estimates from EXPLAIN, and keys whose order is the order of their comparisons. */
record MySqlSampler(MySqlSession session) implements Sampler {
    /** ORDER BY looks at a prefix only, so longer bounds could come out of order. */
    private static final int BOUND_LENGTH = 100;

    private static final int ER_VIEW_NO_EXPLAIN = 1345;
    private static final String DETERMINISTIC =
            "SELECT routine_name FROM information_schema.routines WHERE routine_type = 'FUNCTION' AND routine_schema <> 'sys' GROUP BY routine_name HAVING MIN(is_deterministic = 'YES')";

    @Override
    public Estimate estimate(Selection selection, String columns, String written) throws SQLException {
        String unrepeatable = doubt(SqlText.of(written)).orElse(null);
        for (ReferencedTable table : ReferencedTable.by(session, List.of(selection))) {
            unrepeatable = unrepeatable != null ? unrepeatable : doubt(table).orElse(null);
        }
        String plan = "EXPLAIN FORMAT=TRADITIONAL " + selection.select(columns);
        List<Long> rows = Sql.attempt(
                        Sql.code(ER_VIEW_NO_EXPLAIN), () -> session.query(plan, row -> row.getLong("rows")))
                .orElse(List.of());
        return new Estimate(rows.stream().reduce(0L, Math::max), unrepeatable, false);
    }

    @Override
    public boolean readsRangesApart(Selection selection, String key) throws SQLException {
        return session
                .query(
                        "EXPLAIN FORMAT=TRADITIONAL " + first(1, selection.select("1") + " ORDER BY " + key),
                        row -> String.valueOf(row.getString("Extra")))
                .stream()
                .noneMatch(step -> step.contains("filesort"));
    }

    @Override
    public Key key(Selected selected) {
        String reference = selected.reference();
        Column column = selected.column();
        UnaryOperator<String> asText = bound -> "CAST(" + bound + " AS CHAR)";
        return switch (column.kind()) {
            case STRING -> {
                // An ENUM sorts by position but compares as text.
                String compared =
                        List.of("enum", "json").contains(column.sqlType()) ? "CONCAT(" + reference + ")" : reference;
                boolean brief = column.type().precision() > 0 && column.type().precision() <= BOUND_LENGTH;
                yield new Key(compared, brief ? compared : prefix(compared), UnaryOperator.identity(), this::literal);
            }
            case BINARY ->
                new Key(reference, prefix(reference), bound -> "HEX(" + bound + ")", hex -> "X'" + hex + "'");
            // The arithmetic turns zero dates, which make no valid literal, into NULL.
            case DATE, TIMESTAMP -> new Key(reference, reference + " + INTERVAL 0 DAY", asText, Sql::literal);
            case TIME -> new Key(reference, reference, asText, time -> "CAST(" + Sql.literal(time) + " AS TIME(6))");
            case FLOAT -> new Key(reference, selected.expression(), asText, UnaryOperator.identity());
            default -> {
                String compared = column.sqlType().equals("year") ? reference + " + 0" : session.comparable(selected);
                yield new Key(compared, compared, asText, UnaryOperator.identity());
            }
        };
    }

    /**
     * Why the SQL might give other rows on a second run, if it might. A user's function is trusted if every function of that
     * name is declared deterministic.
     */
    private Optional<String> doubt(SqlText sql) throws SQLException {
        Optional<String> doubt = SteadySql.doubt(sql, true, List.of());
        return doubt.isEmpty() ? doubt : SteadySql.doubt(sql, true, session.strings(DETERMINISTIC));
    }

    private Optional<String> doubt(ReferencedTable table) throws SQLException {
        String definition = table.definition();
        if (definition == null) {
            return table.transactional()
                    ? Optional.empty()
                    : Optional.of("table " + table.sql() + " has no transactions");
        }
        return definition.isEmpty()
                ? Optional.of("this user may not see the SQL of view " + table.sql())
                : doubt(SqlText.of(definition));
    }

    private static String prefix(String expression) {
        return "LEFT(" + expression + ", " + BOUND_LENGTH + ")";
    }

    /** Hex where the SQL mode would decide what a backslash means, or whether the empty string is NULL. */
    @Override
    public String literal(String text) {
        return !text.isEmpty() && text.chars().allMatch(c -> c >= ' ' && c != '\\')
                ? Sql.literal(text)
                : "_utf8mb4 X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'";
    }

    @Override
    public Selection sample(Selection selection, @Nullable Table table, double fraction) {
        return selection.and("RAND() < " + fraction);
    }

    /** The filter hashes the key instead of calling RAND(), which the server evaluates only after the last join. */
    @Override
    public Optional<String> earlySample(String key, double fraction) {
        return Optional.of("CRC32(" + key + ") < " + (long) (fraction * (1L << Integer.SIZE)));
    }

    @Override
    public void stream(Statement statement) throws SQLException {
        statement.setFetchSize(session.wire().streamingFetchSize());
    }

    /** The server drops the ORDER BY of a derived table that has no LIMIT. */
    @Override
    public String keepingOrder(String query) {
        return SqlText.of(query).outermost().has("LIMIT FETCH OFFSET") ? query : query + "\nLIMIT 18446744073709551615";
    }
}
