package xfer.engine.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import xfer.api.data.BatchConsumer;
import xfer.api.database.Selection;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Footprint;
import xfer.api.pipeline.Ledger;
import xfer.api.pipeline.Split;
import xfer.api.pipeline.WritePlan;

/**
 * Everything that a backend needs to move the rows, apart from the logins.
 *
 * @param snapshot the token by which tasks in other processes join the source's snapshot
 * @param selections what those tasks lock as they join
 * @param parallelism the most tasks that run at once
 */
public record Plan(
        String title,
        @Nullable String snapshot,
        List<Selection> selections,
        int parallelism,
        List<Transfer> transfers) {
    /**
     * One source's splits on their way to one sink. Their parts are numbered from {@code firstPart} on.
     *
     * @param recording null unless finished splits are to outlast the run
     */
    public record Transfer(
            String name,
            List<Split> splits,
            WritePlan sink,
            int firstPart,
            @Nullable Recording recording) {
        public Transfer(String name, List<Split> splits, WritePlan sink, int firstPart) {
            this(name, splits, sink, firstPart, null);
        }
    }

    /** Where tasks record their splits, and when their run began. */
    public record Recording(Ledger.Recorder recorder, String moment) {}

    /** Holds the place of a split that an earlier run has finished. It gets no task. */
    public record Skipped(int parts) implements Split {
        @Override
        public Footprint footprint() {
            return Footprint.NONE;
        }

        @Override
        public Optional<Summary> read(Attempt attempt, List<BatchConsumer> out) {
            throw new IllegalStateException("a finished split is not read again");
        }
    }

    /** One for each split that is still to be read, in order. */
    public List<Task> tasks() {
        List<Task> tasks = new ArrayList<>();
        for (int index = 0; index < transfers.size(); index++) {
            Transfer transfer = transfers.get(index);
            int part = transfer.firstPart();
            for (Split split : transfer.splits()) {
                if (!(split instanceof Skipped)) {
                    tasks.add(new Task(index, split, transfer.sink(), part, transfer.recording()));
                }
                part += split.parts();
            }
        }
        return tasks;
    }

    public Plan with(List<Transfer> others, int atOnce) {
        return new Plan(title, snapshot, selections, atOnce, others);
    }

    /** Some of the tasks, by their indexes, as a plan of their own. */
    public Plan only(List<Integer> indexes, int atOnce) {
        List<Task> all = tasks();
        return with(
                indexes.stream()
                        .map(all::get)
                        .map(task -> new Transfer(
                                transfers.get(task.transfer()).name(),
                                List.of(task.split()),
                                task.sink(),
                                task.firstPart(),
                                task.recording()))
                        .toList(),
                atOnce);
    }

    public Footprint reads() {
        return Footprint.sum(transfers.stream()
                .flatMap(transfer -> transfer.splits().stream())
                .map(Split::footprint)
                .toList());
    }

    public Footprint writes() {
        return Footprint.sum(
                transfers.stream().map(transfer -> transfer.sink().footprint()).toList());
    }
}
