package xfer.engine.operations;

import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.database.ChangeLog;
import xfer.api.database.Database;
import xfer.api.database.SessionPool;
import xfer.engine.pipeline.Engine;
import xfer.values.text.Names;

/** Lists what xfer has made on a server in order to follow its log, or drops one of those. */
public record Slots(@Nullable String drop) implements Operation {
    @Override
    public Report run(Engine engine, PrintWriter out) throws SQLException {
        try (SessionPool.Loan loan = engine.open(Database.Access.READ)) {
            Optional<ChangeLog> log = loan.session().changeLog();
            List<ChangeLog.Slot> slots = log.isPresent() ? log.get().slots() : List.of();
            if (drop == null) {
                return new Report.Slotted(slots, null);
            }
            List<String> names = slots.stream().map(ChangeLog.Slot::name).toList();
            if (!names.contains(drop)) {
                throw XferException.failed("xfer has no slot " + drop + " in this database."
                        + Names.suggestion(drop, names) + " See xfer slots.");
            }
            log.orElseThrow().drop(drop);
            return new Report.Slotted(log.orElseThrow().slots(), drop);
        }
    }
}
