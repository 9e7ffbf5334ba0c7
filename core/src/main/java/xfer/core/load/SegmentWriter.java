package xfer.core.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.regex.Pattern;
import xfer.core.XferException;
import xfer.core.data.BadValue;
import xfer.core.data.CellText;
import xfer.core.data.Column;
import xfer.core.db.Session;
import xfer.core.plan.ExportPlan;

/**
 * Writes records in large statements, each under a savepoint. When the database refuses one, halving it finds the very
 * records at fault, on every database and whatever the error's wording.
 */
final class SegmentWriter {
    private final Session session;
    private final Loader loader;
    private final Load load;
    private final RowSink sink;
    private final Rejects rejects;
    private final boolean rollsBack;

    SegmentWriter(Session session, ExportPlan plan, Rejects rejects) throws SQLException {
        this.session = session;
        this.loader = session.loader();
        this.load = plan.load();

        this.sink = loader.sink(load);
        this.rejects = rejects;
        this.rollsBack = plan.rollsBack();
    }

    Counts write(List<Piece> pieces) throws SQLException, IOException {
        Counts counts = Counts.NONE;
        for (Piece piece : pieces) {

            counts = counts.plus(
                    new Counts(0, 0, 0, piece.bad().size(), piece.batch().takeRounded()));
            for (Piece.Bad bad : piece.bad()) {
                rejects.add(piece, bad.record(), bad.reason());
            }
            Piece.Bad fatal = piece.fatal();
            if (fatal != null) {
                Rejects.NONE.add(piece, fatal.record(), fatal.reason());
            }
        }
        Rows rows = Rows.of(pieces);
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

    private Counts write(Rows rows) throws SQLException, IOException {
        int count = rows.count();
        if (count == 0) {
            return Counts.NONE;
        }
        if (!loader.hasSavepoints()) {
            return sink.write(rows);
        }
        Connection connection = session.connection();
        Savepoint savepoint = Loader.savepoint(connection);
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
                            + XferException.reason(refusal),
                    refusal);
        }
        if (count > 1) {
            return write(rows.range(0, count / 2)).plus(write(rows.range(count / 2, count)));
        }
        Rows.Slice slice = rows.slices().get(0);
        rejects.add(slice.piece(), slice.piece().recordOfRow(slice.from()), explain(refusal, slice));
        return Counts.ONE_REJECTED;
    }

    /** Shows the value of the column that the database names, or else the record. */
    private String explain(SQLException refusal, Rows.Slice slice) {
        SQLException cause = refusal instanceof BatchUpdateException
                ? requireNonNullElse(refusal.getNextException(), refusal)
                : refusal;
        String said = XferException.reason(cause);
        String reason = said.replaceFirst("\\.? (Where: |Call getNextException).*| at row \\d+(?=\\.$)", "")
                .replaceFirst("\\.?$", ".");
        for (int i = 0; i < load.columns().size(); i++) {
            Column column = load.columns().get(i);
            String value = new CellText(
                            column.type(), slice.piece().file().layout().zoneId())
                    .text(slice.vectors()[i], slice.from());
            String named = "(?i)(column|field|key|failed:) [`'\"(]?([^ ]*\\.[`\"]?)?" + Pattern.quote(column.name())
                    + "(?![\\w$])";
            if (Pattern.compile(named).matcher(said).find()
                    || (value != null && value.indexOf(0) >= 0 && said.matches(".*(0x00|[Zz]ero bytes).*"))) {
                return "column " + column.name() + " holds " + (value == null ? "NULL" : BadValue.show(value))
                        + ", which the database refused: " + reason;
            }
        }
        byte[] text = slice.piece().text(slice.piece().recordOfRow(slice.from()));
        return "the database refused "
                + BadValue.show(new String(text, 0, Math.min(text.length, 1000), UTF_8).stripTrailing()) + ": "
                + reason;
    }
}
