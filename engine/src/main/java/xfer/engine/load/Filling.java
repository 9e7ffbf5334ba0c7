package xfer.engine.load;

import java.util.Optional;
import xfer.api.database.HiddenTables;
import xfer.api.database.Selection;
import xfer.api.database.Session;
import xfer.api.database.SessionPool;
import xfer.api.pipeline.Ledger;
import xfer.values.sql.Sql;

/** How one hidden table is filled: each split through a session of its own, and with a ledger if its rows are to outlast a failure. */
record Filling(String table, HiddenTables hidden, Helpers helpers, Optional<KeptTables> kept, Session planner) {
    SessionPool.Loan borrow(int part) {
        SessionPool.Loan loan = helpers.borrow(hidden);
        return kept.map(tables -> tables.lend(table, part, loan)).orElse(loan);
    }

    /** How many rows it has so far. */
    long count() {
        return helpers.commit(session -> Sql.count(
                session,
                Selection.of(session.ownRows(hidden.table(session, table)).rows())));
    }

    Optional<Ledger> ledger() {
        return kept.map(tables -> tables.ledger(planner, table));
    }
}
