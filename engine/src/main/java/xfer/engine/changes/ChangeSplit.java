package xfer.engine.changes;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Vector;
import xfer.api.database.ChangeConsumer;
import xfer.api.database.RowDecoder;
import xfer.api.database.Selected;
import xfer.api.database.Session;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Footprint;
import xfer.api.pipeline.Split;
import xfer.api.pipeline.WritePlan;
import xfer.engine.schemas.Projection;
import xfer.values.BatchCast;
import xfer.values.text.Failures;

/**
 * A table's changes as rows of a plan's columns. It reads this process's scratch files, and so runs only here.
 *
 * @param selected the table's own columns among those
 * @param places where each of them is in the plan, and then where each column of the history is, if it has those
 */
record ChangeSplit(
        Delivery delivery, TableChanges.Pick pick, List<Selected> selected, List<Integer> places, List<Column> columns)
        implements Split {
    /** The projection has the columns of the history at its end, if the delivery is one. */
    static ChangeSplit of(Delivery delivery, TableChanges.Pick pick, Projection projection, WritePlan plan) {
        int own = projection.selected().size() - (delivery.history() ? History.COLUMNS.size() : 0);
        List<Column> columns =
                new ArrayList<>(projection.picked(plan.picks(), plan.columns()).read());
        List<Selected> selected = new ArrayList<>();
        List<Integer> places = new ArrayList<>();
        for (int index = 0; index < projection.selected().size(); index++) {
            int place = plan.picks().indexOf(index);
            if (place >= 0) {
                places.add(place);
                if (index < own) {
                    selected.add(projection.selected().get(index));
                } else {
                    columns.set(place, History.COLUMNS.get(index - own));
                }
            }
        }
        return new ChangeSplit(delivery, pick, selected, places, columns);
    }

    @Override
    public Footprint footprint() {
        return delivery.table().database().footprint(delivery.changes().counts().all());
    }

    @Override
    public Optional<Summary> read(Attempt attempt, List<BatchConsumer> out) throws IOException, SQLException {
        Reading reading = new Reading(this, attempt.source().orElseThrow(), out.get(0));
        delivery.changes().read(pick, reading::take);
        if (delivery.history() && delivery.whole()) {
            Batch restart = reading.empty();
            History.describeRestart(delivery.log(), reading.described(restart));
            out.get(0).accept(restart);
        }
        return Optional.empty();
    }

    /** One pass over the changes. */
    private static final class Reading {

        private final ChangeSplit split;
        private final Session session;
        private final BatchConsumer out;
        private final RowDecoder decoder;
        private final BatchCast placing;
        private final BitSet current;

        Reading(ChangeSplit split, Session session, BatchConsumer out) throws IOException, SQLException {
            this.split = split;
            this.session = session;
            this.out = out;
            this.decoder = split.delivery.followed().decoder(split.selected);
            this.placing = new BatchCast(
                    Selected.columns(split.selected),
                    split.places.subList(0, split.selected.size()),
                    split.columns,
                    ZoneOffset.UTC,
                    (from, to) -> null);
            this.current = split.delivery.looksUp() ? split.delivery.changes().current() : new BitSet();
        }

        void take(Batch changes) throws IOException {
            long[] operations = changes.vectors[Backlog.OPERATION].values;
            try {
                Batch truncations = split.delivery.history()
                        ? extract(changes, row -> operations[row] == Backlog.code(ChangeConsumer.Operation.TRUNCATE))
                        : changes.slice(0, 0);
                Batch incomplete =
                        current.isEmpty() ? changes.slice(0, 0) : extract(changes, row -> incomplete(changes, row));
                if (changes.rows > 0) {
                    decoder.decode(session, changes, placed(changes, row -> lacking(changes, row)));
                }
                if (incomplete.rows > 0) {
                    decoder.lookUp(session, incomplete, placed(incomplete, row -> List.of()));
                }
                for (int row = 0; row < truncations.rows; row++) {
                    Batch one = empty();
                    History.describe(truncations, row, split.delivery.base(), List.of(), described(one), 0);
                    out.accept(one);
                }
            } catch (SQLException e) {
                throw Failures.of(e);
            }
        }

        private boolean incomplete(Batch changes, int row) {
            return current.get((int) changes.vectors[Backlog.ORDINAL].values[row])
                    && !lacking(changes, row).isEmpty();
        }

        private List<String> lacking(Batch changes, int row) {
            return changes.vectors[Backlog.PARTIAL].values[row] == 0 ? List.of() : decoder.lacking(changes, row);
        }

        /** Moves the rows that pass the test to a batch of their own. */
        private static Batch extract(Batch changes, IntPredicate test) {
            BitSet passing = new BitSet();
            IntStream.range(0, changes.rows).filter(test).forEach(passing::set);
            Batch extracted = changes.slice(0, passing.length());
            extracted.retain(passing::get);
            changes.retain(row -> !passing.get(row));
            return extracted;
        }

        /** Takes the decoded rows of these changes. */
        private BatchConsumer placed(Batch changes, IntFunction<List<String>> missing) {
            int[] done = {0};
            return decoded -> {
                Batch rows = placing.apply(decoded, (row, field, shown, fault) -> {
                    throw fault;
                });
                List<Vector> cells = described(rows);
                for (int row = 0; !cells.isEmpty() && row < rows.rows; row++, done[0]++) {
                    History.describe(changes, done[0], split.delivery.base(), missing.apply(done[0]), cells, row);
                }
                out.accept(rows);
            };
        }

        /** One row, all of whose cells are NULL. */
        Batch empty() {
            Batch one = new Batch(split.columns.size(), 1, new Bytes(64));
            one.rows = 1;
            Stream.of(one.vectors).forEach(cell -> cell.setNull(0));
            return one;
        }

        /** The columns of the history. */
        List<Vector> described(Batch rows) {
            return split.places.stream()
                    .skip(split.selected.size())
                    .map(place -> rows.vectors[place])
                    .toList();
        }
    }
}
