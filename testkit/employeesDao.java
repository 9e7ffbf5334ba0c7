import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Access to the rows of employees. The caller owns the connection and its transactions.
 */
public final class employeesDao {

    private static final String SELECT = "SELECT `emp_no`, `birth_date`, `first_name`, `last_name`, `gender`, `hire_date`, `salary`, `dept_no` FROM `employees`";

    private static final String BY_KEY = " WHERE `emp_no` = ?";

    private static final String INSERT = "INSERT INTO `employees` (`emp_no`, `birth_date`, `first_name`, `last_name`, `gender`, `hire_date`, "
            + "`salary`, `dept_no`) VALUES (?, ?, ?, ?, ?, ?, ?, ?)";

    private static final String UPDATE = "UPDATE `employees` SET `birth_date` = ?, `first_name` = ?, `last_name` = ?, `gender` = ?, `hire_date` = ?, "
            + "`salary` = ?, `dept_no` = ?" + BY_KEY;

    private static final String DELETE = "DELETE FROM `employees`" + BY_KEY;

    private static final int BATCH_SIZE = 1000;

    private final Connection connection;

    public employeesDao(Connection connection) {
        this.connection = connection;
    }

    /**
     * All rows, fetched as they are needed. Close the stream. PostgreSQL's driver streams only with autocommit off, and MySQL's with useCursorFetch.
     */
    public Stream<employees> streamAll() throws SQLException {
        Statement statement = connection.createStatement();
        try {
            statement.setFetchSize(BATCH_SIZE);
            ResultSet rows = statement.executeQuery(SELECT);
            return Stream.iterate(next(rows), Objects::nonNull, last -> next(rows)).onClose(() -> close(statement));
        } catch (SQLException | RuntimeException e) {
            statement.close();
            throw e;
        }
    }

    private static employees next(ResultSet rows) {
        try {
            return rows.next() ? read(rows) : null;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void close(Statement statement) {
        try {
            statement.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public void insert(employees item) throws SQLException {
        try (PreparedStatement statement = this.connection.prepareStatement(INSERT)) {
            bindInsert(statement, item);
            statement.executeUpdate();
        }
    }

    /**
     * Sends the rows in batches.
     */
    public void insertAll(Iterable<? extends employees> items) throws SQLException {
        try (PreparedStatement statement = this.connection.prepareStatement(INSERT)) {
            int pending = 0;
            for (employees item : items) {
                bindInsert(statement, item);
                statement.addBatch();
                if (++pending == BATCH_SIZE) {
                    statement.executeBatch();
                    pending = 0;
                }
            }
            if (pending > 0) {
                statement.executeBatch();
            }
        }
    }

    private static void bindInsert(PreparedStatement statement, employees item) throws SQLException {
        statement.setObject(1, item.get_emp_no());
        statement.setObject(2, item.get_birth_date());
        statement.setObject(3, item.get_first_name());
        statement.setObject(4, item.get_last_name());
        statement.setObject(5, item.get_gender());
        statement.setObject(6, item.get_hire_date());
        statement.setObject(7, item.get_salary());
        statement.setObject(8, item.get_dept_no());
    }

    public Optional<employees> findByKey(Integer emp_no) throws SQLException {
        try (PreparedStatement statement = this.connection.prepareStatement(SELECT + BY_KEY)) {
            statement.setObject(1, emp_no);
            try (ResultSet rows = statement.executeQuery()) {
                return rows.next() ? Optional.of(read(rows)) : Optional.empty();
            }
        }
    }

    /**
     * Returns whether a row has the item's key.
     */
    public boolean update(employees item) throws SQLException {
        try (PreparedStatement statement = this.connection.prepareStatement(UPDATE)) {
            statement.setObject(1, item.get_birth_date());
            statement.setObject(2, item.get_first_name());
            statement.setObject(3, item.get_last_name());
            statement.setObject(4, item.get_gender());
            statement.setObject(5, item.get_hire_date());
            statement.setObject(6, item.get_salary());
            statement.setObject(7, item.get_dept_no());
            statement.setObject(8, item.get_emp_no());
            return statement.executeUpdate() > 0;
        }
    }

    /**
     * Returns whether a row had the key.
     */
    public boolean delete(Integer emp_no) throws SQLException {
        try (PreparedStatement statement = this.connection.prepareStatement(DELETE)) {
            statement.setObject(1, emp_no);
            return statement.executeUpdate() > 0;
        }
    }

    private static employees read(ResultSet row) throws SQLException {
        employees item = new employees();
        item.set_emp_no(orNull(row, row.getInt(1)));
        item.set_birth_date(row.getDate(2));
        item.set_first_name(row.getString(3));
        item.set_last_name(row.getString(4));
        item.set_gender(row.getString(5));
        item.set_hire_date(row.getDate(6));
        item.set_salary(row.getBigDecimal(7));
        item.set_dept_no(orNull(row, row.getInt(8)));
        return item;
    }

    private static <T> T orNull(ResultSet row, T value) throws SQLException {
        return row.wasNull() ? null : value;
    }
}
