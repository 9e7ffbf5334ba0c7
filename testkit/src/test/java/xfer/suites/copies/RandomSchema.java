package xfer.suites.copies;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import xfer.testkit.Dbms;
import xfer.testkit.TestDatabase;

/** Makes and fills tables of random columns, defaults, indexes and foreign keys, and remembers every value. */
final class RandomSchema {
    private static final int TABLES = 8;
    private static final List<String> LETTERS =
            List.of("a", "A", "é", "ß", "日", "😀", " ", "'", "\"", "\\", "\n", "\t", ",", "%", "N", "0", "1");

    /** A type, its values as Java has them, and how one is read back. */
    private record Sample(String sql, Supplier<Object> values, Reader reader, boolean indexable, String usual) {}

    private interface Reader {
        Object read(ResultSet row, int column) throws SQLException;
    }

    private record Made(String name, List<Sample> columns, List<List<Object>> rows, List<String> indexes) {}

    private final TestDatabase db;
    private final Random random;
    private final List<Made> tables = new ArrayList<>();

    RandomSchema(TestDatabase db, Random random) throws SQLException {
        this.db = db;
        this.random = random;
        for (int i = 0; i < TABLES; i++) {
            tables.add(make("t" + i));
        }
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private Sample whole(String sql, int bits) {
        return new Sample(
                sql,
                () -> BigDecimal.valueOf(
                        any(List.of(random.nextLong(), Long.MIN_VALUE, Long.MAX_VALUE, 0L)) >> (Long.SIZE - bits)),
                RandomSchema::number,
                true,
                "-7");
    }

    private static Object number(ResultSet row, int column) throws SQLException {
        return row.getString(column) == null ? null : new BigDecimal(row.getString(column));
    }

    private String text(int most) {
        return Stream.generate(() -> any(LETTERS))
                .limit(random.nextInt(most + 1))
                .collect(joining());
    }

    private Sample sample() {
        Dbms dbms = db.dbms();
        int length = 1 + random.nextInt(40);
        int digits = 2 + random.nextInt(dbms == Dbms.SQLITE ? 13 : 38);
        int scale = random.nextInt(Math.min(digits, 12));
        return any(List.of(
                whole("smallint", Short.SIZE),
                whole("int", Integer.SIZE),
                whole("bigint", Long.SIZE),
                dbms.mySqlFamily()
                        ? new Sample(
                                "bigint unsigned",
                                () -> new BigDecimal(new BigInteger(Long.SIZE, random)),
                                RandomSchema::number,
                                true,
                                "7")
                        : whole("int8", Long.SIZE),
                new Sample(
                        "decimal(" + digits + "," + scale + ")",
                        () -> new BigDecimal(new BigInteger(200, random).mod(BigInteger.TEN.pow(digits)), scale)
                                .multiply(BigDecimal.valueOf(any(List.of(1, -1)))),
                        RandomSchema::number,
                        true,
                        "1"),
                new Sample(
                        "double precision",
                        () -> random.nextGaussian() * Math.pow(10, random.nextInt(60) - 30),
                        (row, column) -> row.getObject(column) == null ? null : row.getDouble(column),
                        true,
                        "0.5"),
                new Sample(
                        "boolean",
                        random::nextBoolean,
                        (row, column) -> row.getObject(column) == null ? null : row.getBoolean(column),
                        true,
                        "TRUE"),
                new Sample("varchar(" + length + ")", () -> text(length), ResultSet::getString, true, "'x'"),
                new Sample(
                        "char(" + length + ")",
                        () -> text(length).replaceFirst(" +\\z", ""),
                        (row, column) -> row.getString(column) == null
                                ? null
                                : row.getString(column).replaceFirst(" +\\z", ""),
                        true,
                        "'x'"),
                new Sample("text", () -> text(300), ResultSet::getString, !dbms.mySqlFamily(), "('')"),
                new Sample(
                        dbms == Dbms.POSTGRESQL ? "bytea" : "blob",
                        () -> ByteBuffer.wrap(new BigInteger(random.nextInt(200), random).toByteArray()),
                        (row, column) -> row.getBytes(column) == null ? null : ByteBuffer.wrap(row.getBytes(column)),
                        false,
                        "NULL"),
                new Sample(
                        "date",
                        () -> LocalDate.ofEpochDay(random.nextInt(2_000_000) - 100_000),
                        (row, column) -> row.getString(column) == null ? null : LocalDate.parse(row.getString(column)),
                        true,
                        "'2020-02-29'"),
                new Sample(
                        "time(6)",
                        () -> LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000L) * 1000),
                        (row, column) -> row.getString(column) == null ? null : LocalTime.parse(row.getString(column)),
                        true,
                        "'10:00:00'"),
                new Sample(
                        dbms.mySqlFamily() ? "datetime(6)" : "timestamp(6)",
                        () -> LocalDate.ofEpochDay(random.nextInt(100_000) - 30_000)
                                .atStartOfDay()
                                .plusNanos(random.nextLong(86_400_000_000L) * 1000),
                        (row, column) -> row.getString(column) == null
                                ? null
                                : LocalDateTime.parse(row.getString(column).replace(' ', 'T')),
                        true,
                        "'2020-02-29 10:00:00'")));
    }

    private Made make(String name) throws SQLException {
        List<Sample> columns =
                Stream.generate(this::sample).limit(1 + random.nextInt(9)).toList();
        List<Boolean> required = columns.stream()
                .map(column -> !column.usual().equals("NULL") && random.nextInt(3) == 0)
                .toList();
        Made parent = tables.isEmpty() || random.nextBoolean() ? null : any(tables);
        db.execute("CREATE TABLE " + name + " (id int NOT NULL " + any(List.of("PRIMARY KEY", "PRIMARY KEY", "UNIQUE"))
                + ", parent int"
                + IntStream.range(0, columns.size())
                        .mapToObj(i -> ", c" + i + " " + columns.get(i).sql() + (required.get(i) ? " NOT NULL" : "")
                                + (random.nextBoolean()
                                        ? " DEFAULT " + columns.get(i).usual()
                                        : ""))
                        .collect(joining())
                + (parent == null ? "" : ", FOREIGN KEY (parent) REFERENCES " + parent.name() + " (id)") + ")");
        List<String> indexes = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).indexable() && random.nextInt(3) == 0) {
                indexes.add(name + "_by_" + i);
                db.execute("CREATE " + any(List.of("", "UNIQUE ")) + "INDEX " + name + "_by_" + i + " ON " + name
                        + " (c" + i + any(List.of("", " DESC")) + ", id)");
            }
        }
        List<List<Object>> rows = new ArrayList<>();
        int count = any(List.of(0, 1, 30, 100));
        db.connection().setAutoCommit(false);
        try (PreparedStatement insert = db.connection()
                .prepareStatement("INSERT INTO " + name + " VALUES (?, ?" + ", ?".repeat(columns.size()) + ")")) {
            for (int id = 0; id < count; id++) {
                List<Object> row = new ArrayList<>();
                insert.setInt(1, id);
                insert.setObject(
                        2,
                        parent == null || parent.rows().isEmpty()
                                ? null
                                : random.nextInt(parent.rows().size()),
                        Types.INTEGER);
                for (int i = 0; i < columns.size(); i++) {
                    row.add(
                            !required.get(i) && random.nextInt(5) == 0
                                    ? null
                                    : columns.get(i).values().get());
                    bind(insert, 3 + i, row.get(i));
                }
                insert.executeUpdate();
                rows.add(row);
            }
        }
        db.connection().setAutoCommit(true);
        return new Made(name, columns, rows, indexes);
    }

    private void bind(PreparedStatement insert, int parameter, Object value) throws SQLException {
        if (value instanceof ByteBuffer bytes) {
            insert.setBytes(parameter, bytes.array());
        } else if (value instanceof Temporal) {
            insert.setObject(
                    parameter,
                    value.toString().replace('T', ' '),
                    db.dbms() == Dbms.POSTGRESQL ? Types.OTHER : Types.VARCHAR);
        } else {
            insert.setObject(parameter, value);
        }
    }

    void assertHeldBy(TestDatabase copy) throws SQLException {
        for (Made table : tables) {
            List<List<Object>> rows = new ArrayList<>();
            try (Statement statement = copy.connection().createStatement();
                    ResultSet row = statement.executeQuery("SELECT * FROM " + table.name() + " ORDER BY id")) {
                while (row.next()) {
                    List<Object> values = new ArrayList<>();
                    for (Sample column : table.columns()) {
                        values.add(column.reader().read(row, 3 + values.size()));
                    }
                    rows.add(values);
                }
            }
            assertThat(plain(rows))
                    .as(table.name() + " "
                            + table.columns().stream().map(Sample::sql).toList())
                    .isEqualTo(plain(table.rows()));
            assertThat(copy.rows(
                            switch (copy.dbms()) {
                                case POSTGRESQL -> "SELECT indexname FROM pg_indexes";
                                case SQLITE -> "SELECT name FROM sqlite_master";
                                default ->
                                    "SELECT index_name FROM information_schema.statistics WHERE table_schema = DATABASE()";
                            }))
                    .containsAll(table.indexes());
        }
    }

    private static List<List<Object>> plain(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> row.stream()
                        .map(value -> value instanceof BigDecimal number ? number.stripTrailingZeros() : value)
                        .toList())
                .toList();
    }
}
