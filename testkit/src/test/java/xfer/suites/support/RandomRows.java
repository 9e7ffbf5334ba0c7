package xfer.suites.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import xfer.testkit.Dbms;

/** Seeded rows of awkward values in the types that every database has, with what each value must come back as. */
public record RandomRows(List<List<Object>> rows) {
    public static final String FROM_PARQUET =
            "SELECT id, big, money::VARCHAR, wide::VARCHAR, ratio, flag::BOOLEAN, day::VARCHAR, clock::VARCHAR,"
                    + " moment::VARCHAR, hex(bytes), hex(encode(words)) FROM files ORDER BY id";

    private static final List<String> PIECES = List.of(
            "a", "Z", ",", "\n", "\r", "\r\n", "\"", "'", "\\", "\t", "|", "||", ";", " ", "\u0001", "null", "NULL",
            "\\N", "é", "日本", "😀", "\uFEFF", "\\.", "þ");

    public static RandomRows insert(CommandTest test, long seed, int count) throws SQLException {
        boolean sqlite = test.dbms() == Dbms.SQLITE; // its decimals are doubles
        test.db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, big bigint, money decimal(14,3), wide decimal(38,9), ratio double precision,"
                        + " flag boolean, day date, clock time(6), moment " + test.timestampType() + ", bytes "
                        + test.binaryType() + ", words " + test.textType() + ")");
        Random random = new Random(seed);
        List<List<Object>> rows = new ArrayList<>();
        Connection connection = test.db.connection();
        connection.setAutoCommit(false);
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")) {
            for (int id = 1; id <= count; id++) {
                byte[] bytes = new byte[random.nextInt(6)];
                random.nextBytes(bytes);
                LocalDate day = LocalDate.ofEpochDay(random.nextInt(3_000_000) - 350_000);
                LocalTime clock = LocalTime.ofSecondOfDay(random.nextInt(86_400))
                        .withNano(random.nextBoolean() ? 0 : random.nextInt(1_000_000) * 1000);
                List<Object> row = Arrays.asList(
                        id,
                        random.nextLong() >> random.nextInt(64),
                        BigDecimal.valueOf(random.nextLong() % 100_000_000_000_000L >> random.nextInt(48), 3),
                        new BigDecimal(new BigInteger(random.nextInt(sqlite ? 40 : 126), random), 9)
                                .multiply(BigDecimal.valueOf(random.nextBoolean() ? 1 : -1)),
                        (random.nextDouble() - 0.5) * Math.pow(10, random.nextInt(600) - 300),
                        random.nextBoolean(),
                        day,
                        clock,
                        day.atTime(clock),
                        bytes,
                        Stream.generate(() -> PIECES.get(random.nextInt(PIECES.size())))
                                .limit(random.nextInt(4))
                                .collect(joining()));
                for (int column = 0; column < row.size(); column++) {
                    if (column > 0 && random.nextInt(8) == 0) {
                        row.set(column, null);
                    }
                    Object value = row.get(column);
                    boolean asText = test.dbms() != Dbms.POSTGRESQL
                            && test.dbms() != Dbms.H2
                            && value instanceof TemporalAccessor;
                    insert.setObject(column + 1, asText ? iso(value) : value);
                }
                insert.addBatch();
                rows.add(row);
            }
            insert.executeBatch();
        }
        connection.setAutoCommit(true);
        return new RandomRows(rows);
    }

    /** With seconds, and with no zeros at the end of a fraction. */
    private static String iso(Object value) {
        return value instanceof LocalDateTime moment
                ? moment.toLocalDate() + " " + iso(moment.toLocalTime())
                : value instanceof LocalTime clock ? clock.format(DateTimeFormatter.ISO_LOCAL_TIME) : value.toString();
    }

    /** The rows in a spelling that {@link #FROM_PARQUET} also gets from DuckDB. */
    public List<String> expected() {
        return rows.stream()
                .map(row -> row.stream()
                        .map(value -> value == null
                                ? "NULL"
                                : value instanceof byte[] bytes
                                        ? HexFormat.of().withUpperCase().formatHex(bytes)
                                        : value instanceof String text
                                                ? HexFormat.of().withUpperCase().formatHex(text.getBytes(UTF_8))
                                                : value instanceof BigDecimal decimal
                                                        ? decimal.toPlainString()
                                                        : iso(value))
                        .collect(joining("\t")))
                .toList();
    }

    /** A row from its fields in a text file. */
    public static List<Object> parse(Map<String, String> fields) {
        return fields.entrySet().stream()
                .<Object>map(field -> field.getValue() == null
                        ? null
                        : switch (field.getKey().toLowerCase(Locale.ROOT)) {
                            case "words" -> field.getValue();
                            case "bytes" -> HexFormat.ofDelimiter(" ").parseHex(field.getValue());
                            case "ratio" -> Double.valueOf(field.getValue());
                            case "flag" -> Boolean.valueOf(field.getValue());
                            case "day" -> LocalDate.parse(field.getValue());
                            case "clock" -> LocalTime.parse(field.getValue());
                            case "moment" ->
                                LocalDateTime.parse(field.getValue().replace(' ', 'T'));
                            default -> new BigDecimal(field.getValue());
                        })
                .toList();
    }
}
