package xfer.engine.increments;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Column;
import xfer.api.file.Mark;
import xfer.api.pipeline.Split;
import xfer.api.pipeline.WritePlan;
import xfer.engine.schemas.Relation;
import xfer.engine.splits.QuerySplit;

/**
 * How an increment's rows are read, and the mark that they lead to.
 *
 * @param fresh the rows above the last value
 * @param columns the select list
 * @param written the types in which rows are hashed and handed on
 * @param late asks for the rows below the last value that may have been missed
 * @param next the new mark, whose window knows only the rows that are not read
 * @param filled the gaps of earlier runs that have rows now
 */
public record IncrementReading(
        Relation fresh,
        String columns,
        List<Column> written,
        @Nullable String late,
        @Nullable SeenRows seen,
        Mark next,
        List<Mark.Range> filled) {
    /** All that decides which rows are taken. */
    public String choice() {
        return Arrays.asList(next.scope(), fresh.selection().filters(), columns, late, seen)
                .toString();
    }
    /** The split for one selection of fresh rows. The first split also reads the rows that committed late. */
    public Split split(QuerySplit rows, int index, WritePlan plan) {
        return new IncrementSplit(
                rows, index == 0 ? late : null, seen, written, plan.layout().zone());
    }

    public static long lateRows(List<Split.Summary> summaries) {
        return tallies(summaries).mapToLong(IncrementSplit.Tally::late).sum();
    }

    private static Stream<IncrementSplit.Tally> tallies(List<Split.Summary> summaries) {
        return summaries.stream().map(IncrementSplit.Tally.class::cast);
    }

    public Mark mark(List<Split.Summary> summaries) {
        Mark.Window window = next.window();
        if (window == null) {
            return next;
        }
        long[] hashes = Stream.concat(
                        Stream.of(window.seen()), tallies(summaries).map(IncrementSplit.Tally::hashes))
                .flatMapToLong(SeenRows::decode)
                .toArray();
        return next.with(window.seeing(window.columns(), SeenRows.encode(hashes)));
    }
}
