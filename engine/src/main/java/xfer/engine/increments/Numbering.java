package xfer.engine.increments;

import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import xfer.api.XferException;
import xfer.api.database.Selection;
import xfer.api.file.Mark;
import xfer.engine.schemas.Relation;

/** Notices when a table's numbers are handed out a second time, after which new rows would lie below the mark. */
record Numbering(CheckColumn check, Relation relation) {
    /**
     * Looks whether the highest value has fallen below the mark, and fails if the table was made anew. Deleting the newest rows lowers it
     * too, so all is well if the table's counter has not gone back. With no counter to tell, it returns the failure for the caller to judge.
     */
    Optional<XferException> doubt(Mark mark, BigDecimal last) throws SQLException, IOException {
        Optional<BigDecimal> top =
                check.highest(Selection.of(relation.selection().from()));
        if (top.isEmpty() || top.get().compareTo(last) >= 0) {
            return Optional.empty();
        }
        XferException failure = restarted(last, "is above the table, whose highest is " + check.show(top.get()));
        if (mark.witness() != null && !mark.witness().storage().equals(storage())) {
            throw failure;
        }
        boolean counted = relation.definition() instanceof Relation.Named named
                && check.session()
                        .watermarks()
                        .counter(named.table(), check.column().name())
                        .filter(counter -> counter.compareTo(last) >= 0)
                        .isPresent();
        return counted ? Optional.empty() : Optional.of(failure);
    }

    /**
     * Fails if the table was emptied and filled again. The sign is a row at the mark that was not there before or, in a table
     * that was made anew, a different one.
     */
    void requireSame(Mark.Witness before, BigDecimal last, RowHashes hashes) throws SQLException, IOException {
        RowHashes alike = hashes.over(before.columns());
        Mark.Witness now = alike.possible() ? witness(last, alike) : before;
        if (now.hash() != null
                && !now.hash().equals(before.hash())
                && (before.hash() == null || !now.storage().equals(before.storage()))) {
            throw restarted(last, "is at another row than before");
        }
    }

    Mark.Witness witness(BigDecimal value, RowHashes hashes) throws SQLException, IOException {
        LongSummaryStatistics rows = new LongSummaryStatistics();
        hashes.read(Selection.of(relation.selection().from()).and(new Span(value, value).condition(check)), rows);
        return new Mark.Witness(
                storage(), hashes.columns(), rows.getCount() == 0 ? null : Long.toHexString(rows.getSum()));
    }

    private String storage() throws SQLException {
        return relation.definition() instanceof Relation.Named named
                ? check.session().watermarks().storage(named.table())
                : "";
    }

    private XferException restarted(BigDecimal last, String finding) {
        return XferException.failed("The mark of " + relation.name() + ", "
                + check.column().name() + " = " + check.show(last) + ", " + finding
                + ". If its numbers start again, it needs a full load, or --last-value 0 to add its rows; if not, pass --last-value "
                + check.show(last) + ".");
    }
}
