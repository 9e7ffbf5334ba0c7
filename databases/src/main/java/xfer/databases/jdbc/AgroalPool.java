package xfer.databases.jdbc;

import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.pool.DataSource;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.database.Session;
import xfer.api.database.SessionPool;
import xfer.values.text.Failures;

/**
 * Sessions in an Agroal pool. Each connection that Agroal sees is a slot, whose borrower opens the session. Given the real connections,
 * Agroal would set their autocommit, close them without {@link Session#close}, and open them one at a time on its own thread.
 */
public final class AgroalPool implements SessionPool {
    /** Agroal misses a return that comes just before a borrower starts to wait, so borrowers look again this often. */
    private static final Duration PATIENCE = Duration.ofMillis(100);

    private final Supplier<Session> opener;
    private final AgroalDataSource slots;
    private volatile boolean closed;

    public AgroalPool(Supplier<Session> opener, int size) {
        this.opener = opener;
        this.slots = new DataSource(new AgroalDataSourceConfigurationSupplier()
                .connectionPoolConfiguration(pool -> pool.maxSize(size)
                        .acquisitionTimeout(PATIENCE)
                        .connectionFactoryConfiguration(factory -> factory.connectionProviderClass(Slots.class)
                                // Agroal sets this for the whole process.
                                .loginTimeout(Duration.ofSeconds(DriverManager.getLoginTimeout()))))
                .get());
    }

    @Override
    public Loan borrow() {
        Connection lease = lease();
        try {
            Slot slot = lease.unwrap(Slot.class);
            Session session = slot.open(opener);
            if (closed) {
                slot.empty();
                throw XferException.failed("The run has stopped.");
            }
            return new Lent(session, slot, lease);
        } catch (SQLException | RuntimeException e) {
            giveBack(lease);
            throw Failures.of(e);
        }
    }

    private Connection lease() {
        while (true) {
            try {
                return slots.getConnection();
            } catch (SQLException noneFree) {
                if (closed || Thread.currentThread().isInterrupted()) {
                    throw XferException.failed("The run has stopped.", noneFree);
                }
            }
        }
    }

    private static void giveBack(Connection lease) {
        try {
            lease.close();
        } catch (SQLException e) {
            throw Failures.of(e);
        }
    }

    @Override
    public void close() {
        closed = true;
        slots.close();
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(AgroalPool.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private record Lent(Session session, Slot slot, Connection lease) implements Loan {
        @Override
        public void close() {
            slot.emptyIfEnded();
            giveBack(lease);
        }
    }

    private static final class Slot {
        private @Nullable Session session;
        /** Noted, since the connection does not always show it: SQLite's stays open when it is aborted. */
        private volatile @Nullable Session ended;

        Session open(Supplier<Session> opener) throws SQLException {
            Session own = session;
            if (own == null || own == ended || own.connection().isClosed()) {
                empty();
                own = opener.get();
            }
            return watched(own);
        }

        private synchronized Session watched(Session own) {
            session = own;
            return proxy(Session.class, (self, method, arguments) -> {
                if (method.getName().equals("abort") || method.getName().equals("close")) {
                    ended = own;
                }
                try {
                    return method.invoke(own, arguments);
                } catch (InvocationTargetException e) {
                    throw e.getTargetException();
                }
            });
        }

        synchronized void emptyIfEnded() {
            if (session == ended) {
                empty();
            }
        }

        synchronized void empty() {
            if (session != null) {
                session.close();
            }
            session = null;
        }
    }

    /** Makes empty slots. Agroal creates it by reflection. */
    public static final class Slots implements Driver {
        @Override
        public Connection connect(String url, Properties properties) {
            Slot slot = new Slot();
            return proxy(Connection.class, (self, method, arguments) -> switch (method.getName()) {
                case "unwrap" -> slot;
                case "getTransactionIsolation" -> Connection.TRANSACTION_NONE;
                case "close" -> {
                    slot.empty();
                    yield null;
                }
                default -> null;
            });
        }

        @Override
        public boolean acceptsURL(String url) {
            return true;
        }

        @Override
        public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) {
            return new DriverPropertyInfo[0];
        }

        @Override
        public int getMajorVersion() {
            return 0;
        }

        @Override
        public int getMinorVersion() {
            return 0;
        }

        @Override
        public boolean jdbcCompliant() {
            return false;
        }

        @Override
        public Logger getParentLogger() {
            return Logger.getGlobal();
        }
    }
}
