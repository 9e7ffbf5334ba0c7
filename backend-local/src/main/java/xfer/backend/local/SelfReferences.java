package xfer.backend.local;

import java.io.IOException;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Optional;
import xfer.core.Run;
import xfer.core.XferException;
import xfer.core.db.Session;
import xfer.core.load.Counts;
import xfer.core.load.Loader;
import xfer.core.load.Rejects;
import xfer.core.plan.ExportPlan;

/** Loads a table that refers to itself, whose records may come before those that they refer to. */
final class SelfReferences {
    /** One pass over the files. */
    @FunctionalInterface
    interface Pass {
        Counts run(ExportPlan plan, Rejects rejects) throws SQLException, IOException;
    }

    private SelfReferences() {}

    /** Most files are in order, so that is tried first. */
    static Counts load(ExportPlan plan, Session session, Rejects rejects, Run run, Pass pass)
            throws SQLException, IOException {
        Loader loader = session.loader();
        Optional<Loader.Deferral> deferral =
                plan.load().table() == null ? Optional.empty() : loader.deferral(plan.load());
        if (deferral.isEmpty()) {
            return pass.run(plan, rejects);
        }
        Savepoint start = Loader.savepoint(session.connection());
        XferException inOrder;
        try {
            return pass.run(plan, Rejects.NONE);
        } catch (XferException e) {
            if (e.category() != XferException.Category.BAD_RECORD) {
                throw e;
            }
            inOrder = e;
        }
        start = restart(session, start, rejects, run);
        try (Loader.Deferral deferred = deferral.get()) {
            return deferred.finish(pass.run(plan.with(deferred.begin()), rejects));
        } catch (SQLException e) {
            if (!loader.refusesRows(e)) {
                throw e;
            }
            if (rejects.equals(
                    Rejects.NONE)) { // the first pass has the record's place, but may have blamed one that was only
                // early
                throw inOrder.getMessage().contains(XferException.reason(e).replaceFirst("\\.? Where: .*", ""))
                        ? inOrder
                        : XferException.from(e);
            }
        }
        // Only the database's own checks can tell which records to set aside.
        restart(session, start, rejects, run);
        return pass.run(plan, rejects);
    }

    private static Savepoint restart(Session session, Savepoint start, Rejects rejects, Run run)
            throws SQLException, IOException {
        session.loader().undo(session.connection(), start);
        rejects.restart();
        run.advance(-run.rows());
        return Loader.savepoint(session.connection());
    }
}
