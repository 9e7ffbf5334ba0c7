package xfer.engine.operations;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Pattern;
import xfer.api.database.Database;
import xfer.api.database.Session;
import xfer.api.database.SessionPool;
import xfer.engine.pipeline.Engine;

/** Runs the user's own statement and prints what it returns. */
public record Eval(String sql, Style style) implements Operation {
    /** How rows are printed. */
    public enum Style {
        TABLE,
        CSV,
        JSON,
        JSONL
    }

    private static final Pattern QUERY = Pattern.compile("(?is)[\\s(]*(SELECT|WITH|VALUES|TABLE)\\b.*");

    @Override
    public boolean hasUsersSql() {
        return true;
    }

    @Override
    public Report run(Engine engine, PrintWriter out) throws SQLException, IOException {
        try (SessionPool.Loan loan = engine.open(Database.Access.EVAL)) {
            Session session = loan.session();
            Connection connection = session.connection();
            // Drivers stream only inside a transaction, and some statements refuse to run in one.
            boolean query = QUERY.matcher(sql).matches();
            session.confine(sql);
            if (query) {
                connection.setAutoCommit(false);
            }
            try (Statement statement = connection.createStatement()) {
                if (query) {
                    session.sampler().stream(statement);
                }
                if (statement.execute(sql)) {
                    new ResultPrinter(engine, statement.getResultSet(), out).print(style);
                } else {
                    engine.notes().add(statement.getUpdateCount() + " row(s) updated.");
                }
            }
            if (!connection.getAutoCommit()) {
                connection.commit();
            }
        }
        return new Report.Printed();
    }
}
