package xfer.engine.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.regex.Pattern;
import xfer.api.XferException;
import xfer.api.data.BadValue;
import xfer.api.data.Column;
import xfer.api.data.Origin;
import xfer.api.database.BulkWriter;
import xfer.api.database.Counts;
import xfer.api.database.Load;
import xfer.api.database.Loader;
import xfer.api.database.Savepoints;
import xfer.api.database.Segment;
import xfer.api.database.Session;
import xfer.api.pipeline.Rejects;
import xfer.values.CellText;
import xfer.values.text.Failures;

/**
 * Writes records in large statements, each under a savepoint. When the database refuses one, halving it finds the very
 * records at fault, on every database and whatever the error's wording.
 */
final class SegmentWriter {
    private final Session session;
    private final Loader loader;
    private final Load load;
    private final BulkWriter sink;
    private final Rejects rejects;
    private final boolean rollsBack;

    SegmentWriter(Session session, TableWrites plan, Rejects rejects) throws SQLException {
        this.session = session;
        this.loader = session.loader();
        this.load = plan.load();

        this.sink = loader.writer(load);
        this.rejects = rejects;
        this.rollsBack = plan.atomicity() != TableWrites.Atomicity.NONE;
    }

    Counts write(List<Origin> batches) throws SQLException, IOException {
        Counts counts = Counts.NONE;
        for (Origin records : batches) {
            for (Origin.Bad bad : records.bad()) {
                rejects.add(records, bad);
                counts = counts.plus(Counts.ONE_REJECTED);
            }
            Origin.Bad fatal = records.fatal();
            if (fatal != null) {
                throw Rejects.failure(records, fatal);
            }
        }
        Segment rows = Segment.of(batches.stream().map(Origin::batch).toList());
        if (rollsBack || rejects.equals(Rejects.NONE)) {
            return counts.plus(write(rows));
        }
        for (int row = 0, count = rows.count();
                row < count;
                row++) { // a failed statement of many rows would leave some behind
            counts = counts.plus(write(rows.range(row, row + 1)));
        }
        return counts;
    }

    private Counts write(Segment rows) throws SQLException, IOException {
        int count = rows.count();
        if (count == 0) {
            return Counts.NONE;
        }
        if (!loader.hasSavepoints()) {
            return sink.write(rows);
        }
        Connection connection = session.connection();
        Savepoint savepoint = Savepoints.set(connection);
        SQLException refusal;
        try {
            Counts counts = sink.write(rows);
            loader.release(connection, savepoint);
            return counts;
        } catch (SQLException e) {
            if (!loader.refusesRows(e) || (!rollsBack && count > 1)) {
                throw e;
            }
            refusal = e;
        }
        try {
            loader.undo(connection, savepoint);
        } catch (SQLException wholeTransactionGone) {
            refusal.addSuppressed(wholeTransactionGone);
            throw XferException.failed(
                    "The database refused a record, and ended the whole transaction with it: "
                            + Failures.reason(refusal),
                    refusal);
        }
        if (count > 1) {
            return write(rows.range(0, count / 2)).plus(write(rows.range(count / 2, count)));
        }
        Segment.Slice slice = rows.slices().get(0);
        Origin records = requireNonNull(slice.batch().origin);
        rejects.add(records, new Origin.Bad(records.recordOfRow(slice.from()), explain(refusal, records, slice)));
        return Counts.ONE_REJECTED;
    }

    /** Shows the value of the column that the database names, or else the record. */
    private String explain(SQLException refusal, Origin records, Segment.Slice slice) {
        SQLException cause = refusal instanceof BatchUpdateException
                ? requireNonNullElse(refusal.getNextException(), refusal)
                : refusal;
        String said = Failures.reason(cause);
        String reason = said.replaceFirst("\\.? (Where: |Call getNextException).*| at row \\d+(?=\\.$)", "")
                .replaceFirst("\\.?$", ".");
        for (int i = 0; i < load.columns().size(); i++) {
            Column column = load.columns().get(i);
            String value = new CellText(column.type(), records.zone()).text(slice.vectors()[i], slice.from());
            String named = "(?i)(column|field|key|failed:) [`'\"(]?([^ ]*\\.[`\"]?)?" + Pattern.quote(column.name())
                    + "(?![\\w$])";
            if (Pattern.compile(named).matcher(said).find()
                    || (value != null && value.indexOf(0) >= 0 && said.matches(".*(0x00|[Zz]ero bytes).*"))) {
                return "column " + column.name() + " holds "
                        + CellText.shown(column, slice.vectors()[i], slice.from(), records.zone())
                        + ", which the database refused: " + reason;
            }
        }
        byte[] text = records.text(records.recordOfRow(slice.from()));
        return "the database refused "
                + BadValue.show(new String(text, 0, Math.min(text.length, 1000), UTF_8).stripTrailing()) + ": "
                + reason;
    }
}
