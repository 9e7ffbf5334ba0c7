package xfer.engine.load;

import java.sql.SQLException;
import xfer.api.XferException;
import xfer.api.database.Counts;
import xfer.api.database.Load;
import xfer.api.database.Loader;
import xfer.api.pipeline.Rejects;
import xfer.engine.pipeline.Engine;
import xfer.values.text.Failures;

/**
 * Loads a table that refers to itself, whose records may come before those that they refer to. Most are in order, so that is
 * tried first. The next attempt checks the references at the end, and a third lets the database say which records to set aside.
 */
record SelfReferences(Engine engine, Loader loader, Loader.Deferral deferral, Rejects rejects) {
    /** Takes a refused record as the sign to start again, with references checked at the end. */
    static final Rejects DEFERRING = (origin, bad) -> {
        throw Rejects.failure(origin, bad).retrying(XferException.Retry.DEFERRING_REFERENCES);
    };

    private boolean deferring() {
        return engine.retried(XferException.Retry.DEFERRING_REFERENCES).isPresent()
                && engine.retried(XferException.Retry.CHECKING_REFERENCES).isEmpty();
    }

    /** Starts the load, and returns the writer for its records. */
    Load begin(Load load) throws SQLException {
        return deferring() ? deferral.begin() : load;
    }

    /** Starts the load again if a refused record may only have come before the one that it refers to. */
    Rejects refused() {
        return engine.retried(XferException.Retry.DEFERRING_REFERENCES).isPresent() ? rejects : DEFERRING;
    }

    Counts finish(Counts written) throws SQLException {
        try {
            return deferring() ? deferral.finish(written) : written;
        } catch (SQLException e) {
            if (!loader.refusesRows(e)) {
                throw e;
            }
            if (!rejects.equals(Rejects.NONE)) {
                throw Failures.of(e).retrying(XferException.Retry.CHECKING_REFERENCES);
            }
            // The first attempt's failure has the record's place, and is the better one if it is about the same fault.
            throw engine.retried(XferException.Retry.DEFERRING_REFERENCES)
                    .filter(inOrder ->
                            inOrder.getMessage().contains(Failures.reason(e).replaceFirst("\\.? Where: .*", "")))
                    .orElse(Failures.of(e));
        }
    }
}
