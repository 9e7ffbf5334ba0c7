package xfer.engine.load;

import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.database.Database;
import xfer.api.database.HiddenTables;
import xfer.api.database.Session;
import xfer.api.database.SessionPool;
import xfer.engine.pipeline.Engine;
import xfer.values.process.Threads;
import xfer.values.text.Failures;
import xfer.values.text.Lists;

/** The further sessions that fill and index hidden tables. There are only as many as the server has granted. */
final class Helpers implements Closeable {
    /** Work in one transaction. */
    @FunctionalInterface
    interface Work<T> {
        T run(Session session) throws SQLException, IOException;
    }

    private final Engine engine;
    private final SessionPool pool;
    private final Semaphore free = new Semaphore(0);
    private int count;

    Helpers(Engine engine, int most) {
        this.engine = engine;
        this.pool = engine.pool(Database.Access.LOAD, most);
    }

    /** Tries to have so many, and returns how many there are. None may be lent meanwhile. */
    int connect(int wanted) {
        Queue<SessionPool.Loan> loans = new ConcurrentLinkedQueue<>();
        Threads.each(
                "xfer-connect",
                wanted,
                Lists.indexes(wanted),
                i -> tryBorrowing().ifPresent(loans::add));
        loans.forEach(SessionPool.Loan::close);
        free.release(Math.max(0, loans.size() - count));
        count = Math.max(count, loans.size());
        return count;
    }

    private Optional<SessionPool.Loan> tryBorrowing() {
        try {
            return Optional.of(pool.borrow());
        } catch (XferException refused) {
            return Optional.empty();
        }
    }

    /** Waits for a free one. */
    SessionPool.Loan borrow() {
        free.acquireUninterruptibly();
        try {
            engine.run().check();
            SessionPool.Loan loan = pool.borrow();
            Run.Registration watched = engine.watch(loan.session(), Database.Access.LOAD);
            return new SessionPool.Lent(loan.session(), () -> {
                watched.close();
                loan.close();
                free.release();
            });
        } catch (RuntimeException e) {
            free.release();
            throw e;
        }
    }

    /** One that is ready to load hidden tables. */
    SessionPool.Loan borrow(HiddenTables hidden) {
        SessionPool.Loan loan = borrow();
        try {
            hidden.enter(loan.session());
            return loan;
        } catch (SQLException e) {
            loan.close();
            throw Failures.of(e);
        }
    }

    /** A failure stops the run, and with that the other helpers' statements. */
    <T> T commit(Work<T> work) {
        try (SessionPool.Loan loan = borrow()) {
            try {
                T result = work.run(loan.session());
                loan.session().commit();
                return result;
            } catch (SQLException | IOException | RuntimeException e) {
                throw engine.run().fail(Failures.of(e));
            }
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
