package xfer.engine.operations;

import java.io.PrintWriter;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import xfer.api.Run;
import xfer.api.database.Database;
import xfer.api.database.SessionPool;
import xfer.engine.pipeline.Engine;

/** Prints the names of a server's databases, or of a schema's tables. */
public record Listing(Subject subject, @Nullable String schema) implements Operation {
    /** What is listed. */
    public enum Subject {
        DATABASES,
        TABLES
    }

    @Override
    public Report run(Engine engine, PrintWriter out) throws SQLException {
        try (SessionPool pool = engine.pool(Database.Access.READ, 1);
                SessionPool.Loan loan = pool.borrow();
                Run.Registration stop = engine.watch(loan.session(), Database.Access.READ)) {
            (subject == Subject.TABLES
                            ? loan.session().tables(schema)
                            : loan.session().databases())
                    .forEach(out::println);
        }
        return new Report.Printed();
    }
}
