package xfer.databases.mysql.binlog;

import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import xfer.api.data.Bytes;
import xfer.api.database.ChangeConsumer;

/** What the statements of a log mean for some tables, and what they do to the transaction that is being read. */
final class Statements {
    private final List<Watched> watched;

    /** The tables that the transaction has changed so far. */
    private final BitSet touched = new BitSet();

    /** Those of each prepared transaction, by its id. */
    private final Map<String, BitSet> prepared = new HashMap<>();

    private String branch = "";

    Statements(List<Watched> watched) {
        this.watched = watched;
    }

    void begin() {
        touched.clear();
    }

    void touch(int table) {
        touched.set(table);
    }

    /** Returns whether a watched table may have another definition now. */
    boolean take(LoggedStatement statement, ChangeConsumer out) throws IOException {
        if (statement.startsWith("ROLLBACK")) {
            undo(touched, "the log has a transaction that was rolled back in part", out);
        } else if (statement.startsWith("XA END ")) {
            branch = statement.text().substring("XA END ".length());
        } else if (statement.startsWith("XA ROLLBACK ")) {
            prepared.remove(statement.text().substring("XA ROLLBACK ".length()));
        } else if (statement.startsWith("XA COMMIT ")) {
            BitSet tables = prepared.remove(statement.text().substring("XA COMMIT ".length()));
            (tables == null ? followed() : tables.stream())
                    .forEach(table -> out.gap(table, "an XA transaction may have changed it"));
        }
        boolean redefined = false;
        for (Watched table : statement.harmless() || statement.startsWith("ROLLBACK") ? List.<Watched>of() : watched) {
            if (statement.truncates(table)) {
                if (table.table() >= 0) {
                    out.change(table.table(), ChangeConsumer.Operation.TRUNCATE, new Bytes(0), new Bytes(0), false);
                }
            } else if (statement.mayChange(table)) {
                redefined |= statement.defines();
                if (statement.defines() && table.table() >= 0) {
                    out.retract(table.table());
                    out.gap(table.table(), "a statement may have changed its definition");
                } else {
                    table.reach().forEach(index -> out.gap(index, "the log has a statement in the place of its rows"));
                }
            }
        }
        return redefined;
    }

    /** The rows of a prepared transaction are in the log before it is known whether they count. */
    void prepare(boolean committed, ChangeConsumer out) {
        undo(touched, "an XA transaction may have changed it", out);
        BitSet reached = (BitSet) touched.clone();
        watched.stream()
                .filter(table -> !table.cascades().isEmpty())
                .flatMap(Watched::reach)
                .forEach(reached::set);
        if (!committed) {
            prepared.put(branch, reached);
        }
    }

    /** For an event that may have changed any table. */
    void unknown(String reason, ChangeConsumer out) {
        followed().forEach(table -> out.gap(table, reason));
    }

    private IntStream followed() {
        return watched.stream().mapToInt(Watched::table).filter(table -> table >= 0);
    }

    private static void undo(BitSet tables, String reason, ChangeConsumer out) {
        tables.stream().forEach(table -> {
            out.retract(table);
            out.gap(table, reason);
        });
    }
}
