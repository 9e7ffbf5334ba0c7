package xfer.databases.jdbc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import xfer.api.XferException;
import xfer.api.database.Database;
import xfer.api.database.Endpoint;
import xfer.api.database.Session;
import xfer.api.database.SessionPool;
import xfer.databases.sqlite.Sqlite;
import xfer.values.text.Failures;

@Timeout(20)
class AgroalPoolTest {
    private final List<Connection> opened = new CopyOnWriteArrayList<>();
    private Endpoint endpoint;

    @BeforeEach
    void createDatabase(@TempDir Path dir) throws Exception {
        String url = "jdbc:sqlite:" + Files.createFile(dir.resolve("db"));
        endpoint = new Endpoint(url, url, null, null, null, Map.of(), Map.of());
    }

    private Session open() {
        try {
            Session session = new Sqlite().connect(endpoint, Database.Access.READ);
            opened.add(session.connection());
            return session;
        } catch (SQLException e) {
            throw Failures.of(e);
        }
    }

    @Test
    void aSessionIsLentAgainAsItWasLeft() throws Exception {
        try (SessionPool pool = new AgroalPool(this::open, 2)) {
            try (SessionPool.Loan loan = pool.borrow()) {
                loan.session().connection().setAutoCommit(false);
            }
            try (SessionPool.Loan loan = pool.borrow()) {
                assertThat(opened).containsExactly(loan.session().connection());
                assertThat(loan.session().connection().getAutoCommit()).isFalse();
            }
        }
        assertThat(opened.get(0).isClosed()).isTrue();
    }

    @Test
    void aWaitingBorrowerNeverGetsASessionThatHasEnded() throws Exception {
        for (Consumer<Session> end : List.<Consumer<Session>>of(Session::abort, Session::close)) {
            try (SessionPool pool = new AgroalPool(this::open, 1)) {
                SessionPool.Loan first = pool.borrow();
                CompletableFuture<SessionPool.Loan> second = CompletableFuture.supplyAsync(pool::borrow);
                assertThatThrownBy(() -> second.get(250, MILLISECONDS)).isInstanceOf(TimeoutException.class);
                end.accept(first.session());
                first.close();
                assertThat(first.session().connection().isClosed()).isTrue();
                assertThat(second.get().session().connection().isClosed()).isFalse();
            }
        }
    }

    @Test
    void aFailureToOpenIsThrownAsItIsAndTakesNoRoom() {
        XferException refusal = XferException.failed("No.");
        AtomicInteger attempts = new AtomicInteger();
        try (SessionPool pool = new AgroalPool(
                () -> {
                    if (attempts.incrementAndGet() == 1) {
                        throw refusal;
                    }
                    return open();
                },
                1)) {
            assertThatThrownBy(pool::borrow).isSameAs(refusal);
            pool.borrow().close();
        }
    }

    @Test
    void closingEndsLoansAndWaits() throws Exception {
        SessionPool pool = new AgroalPool(this::open, 1);
        SessionPool.Loan loan = pool.borrow();
        CompletableFuture<SessionPool.Loan> waiting = CompletableFuture.supplyAsync(pool::borrow);
        pool.close();
        assertThatThrownBy(waiting::get).hasCauseInstanceOf(XferException.class);
        assertThat(loan.session().connection().isClosed()).isTrue();
        loan.close();
    }
}
