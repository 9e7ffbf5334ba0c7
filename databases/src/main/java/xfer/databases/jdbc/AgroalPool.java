package xfer.databases.jdbc;

import java.util.function.Supplier;
import xfer.api.database.Session;
import xfer.api.database.SessionPool;

public final class AgroalPool implements SessionPool {
    private final Supplier<Session> opener;

    public AgroalPool(Supplier<Session> opener, int size) {
        this.opener = opener;
    }

    @Override
    public Loan borrow() {
        Session s = opener.get();
        return new Loan() {
            @Override
            public Session session() {
                return s;
            }

            @Override
            public void close() {
                s.close();
            }
        };
    }

    @Override
    public void close() {}
}
