package xfer.api.database;

public interface SessionPool extends AutoCloseable {
    interface Loan extends AutoCloseable {
        Session session();

        @Override
        void close();
    }

    Loan borrow();

    @Override
    void close();
}
