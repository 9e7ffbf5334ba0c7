package xfer.core.plan;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.core.data.Column;
import xfer.core.db.Selection;
import xfer.core.file.Layout;
import xfer.core.load.Scan;

/**
 * Everything that a backend needs to run an import, apart from the login.
 *
 * @param source the database's address
 * @param snapshot the token that tasks in other processes join
 * @param readers the most tasks that run at once
 */
public record Plan(
        String source, @Nullable String snapshot, String consistency, int readers, List<Transfer> transfers) {
    /**
     * One table or query on its way to one place.
     *
     * @param read the types in which the database sends the columns
     * @param written the types in which they are stored
     * @param staging where tasks write; empty if they write no files
     */
    public record Transfer(
            String name,
            Selection selection,
            List<Column> read,
            List<Column> written,
            List<Split> splits,
            Layout layout,
            String target,
            String staging,
            Sink.Choice sink,
            @Nullable Recent recent) {
        public Transfer into(Sink.Choice other) {
            return new Transfer(name, selection, read, written, splits, layout, target, staging, other, recent);
        }

        public Transfer with(List<Split> some, String folder) {
            return new Transfer(name, selection, read, written, some, layout, target, folder, sink, recent);
        }
    }

    /**
     * The rows of one task.
     *
     * @param sharers further files among which the rows are dealt, since their query may run only once
     * @param sql null if there are none to ask the database for
     * @param late asks for the rows that earlier increments may have missed
     * @param scan files to read instead of the database
     */
    public record Split(
            String file,
            List<String> sharers,
            @Nullable String sql,
            @Nullable String late,
            @Nullable Scan scan,
            long estimatedRows) {
        public boolean hasRows() {
            return sql != null || late != null || scan != null;
        }
    }

    public List<Selection> selections() {
        return transfers.stream().map(Transfer::selection).distinct().toList();
    }

    public long estimatedRows() {
        return transfers.stream()
                .flatMap(transfer -> transfer.splits().stream())
                .mapToLong(Split::estimatedRows)
                .sum();
    }

    /** The folders that tasks write and the files that they read. */
    public List<String> paths() {
        return Stream.concat(
                        transfers.stream()
                                .filter(transfer -> !transfer.staging().isEmpty()
                                        || transfer.sink().equals(Sink.Choice.FILE))
                                .map(Transfer::target),
                        tasks().stream()
                                .flatMap(task -> Stream.ofNullable(task.split().scan()))
                                .map(scan -> scan.files().get(0).path()))
                .toList();
    }

    /** Every split of every transfer, in order. */
    public List<ImportTask> tasks() {
        return transfers.stream()
                .flatMap(transfer -> transfer.splits().stream().map(split -> new ImportTask(transfer, split, readers)))
                .toList();
    }
}
