package xfer.engine.pipeline;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.pipeline.Ledger;
import xfer.api.pipeline.ResumableScan;
import xfer.api.pipeline.Split;
import xfer.api.pipeline.WritePlan;
import xfer.values.text.Json;
import xfer.values.text.Secrets;

/**
 * A transfer whose sink keeps a ledger. It keeps the work of earlier runs if their source, flags and splits were the same.
 *
 * @param splits those that are finished stand as {@link Plan.Skipped}
 * @param kept those that are finished
 */
public record Resumption(List<Split> splits, List<Ledger.Finished> kept, Plan.Recording recording) {
    static Resumption of(Engine engine, ResumableScan scan, WritePlan plan, Ledger ledger, String sink, String moment)
            throws IOException, SQLException {
        Optional<Ledger.Kept> earlier = engine.afresh()
                ? Optional.empty()
                : ledger.read().filter(work -> !work.splits().isEmpty());
        if (earlier.isPresent()) {
            Ledger.Baseline before = earlier.get().baseline();
            ResumableScan.Cut cut =
                    scan.cut(plan, Optional.of(before.course()).filter(course -> before.version() == Ledger.VERSION));
            Optional<String> obstacle = obstacle(earlier.get(), baseline(cut, plan, ledger));
            if (obstacle.isEmpty()) {
                List<Ledger.Finished> kept = earlier.get().splits();
                engine.notes()
                        .announce("Resuming " + sink + ": " + kept.size() + " of " + before.splits()
                                + " splits are kept, with "
                                + kept.stream().mapToLong(Ledger.Finished::rows).sum() + " rows.");
                return new Resumption(
                        without(cut, kept), kept, new Plan.Recording(ledger.begin(earlier.get()), moment));
            }
            engine.notes().announce(afresh(sink, obstacle.get()));
        }
        ResumableScan.Cut cut = scan.cut(plan, Optional.empty());
        return new Resumption(
                cut.splits(),
                List.of(),
                new Plan.Recording(ledger.begin(new Ledger.Kept(baseline(cut, plan, ledger), List.of())), moment));
    }

    public static String afresh(String subject, String reason) {
        return "Starting " + subject + " afresh, since " + reason + ".";
    }

    /** The failure after which a run starts again without the work of earlier ones. */
    public static XferException discarding(String subject, String reason, @Nullable Throwable cause) {
        return new XferException(XferException.Category.FAILED, afresh(subject, reason), cause)
                .retrying(XferException.Retry.AFRESH);
    }

    private static Ledger.Baseline baseline(ResumableScan.Cut cut, WritePlan plan, Ledger ledger) throws IOException {
        return new Ledger.Baseline(
                Ledger.VERSION,
                cut.course(),
                Secrets.digest(Json.line(List.of(
                        plan.layout(),
                        plan.columns(),
                        plan.picks(),
                        plan.leniency().stream().sorted().toList(),
                        ledger.output()))),
                Secrets.digest(ledger.target()),
                cut.splits().size());
    }

    /** Why earlier work is of no use, if it is not. */
    private static Optional<String> obstacle(Ledger.Kept work, Ledger.Baseline now) {
        Ledger.Baseline before = work.baseline();
        ResumableScan.Course then = before.course();
        ResumableScan.Course course = now.course();
        Map<String, Boolean> alike = new LinkedHashMap<>();
        alike.put("another version of xfer began it", before.version() == now.version());
        alike.put("the source is another one", then.source().equals(course.source()));
        alike.put("the source's columns have changed", then.columns().equals(course.columns()));
        alike.put("the source's table was emptied or made again", then.storage().equals(course.storage()));
        alike.put("the target has changed", before.target().equals(now.target()));
        alike.put("a flag that affects the output has changed", before.output().equals(now.output()));
        alike.put(
                "the choice of rows has changed", then.rows().equals(course.rows()) && then.keyed() == course.keyed());
        alike.put(
                course.keyed()
                        ? "its rows are divided in another way"
                        : "the source has no key, and was not read to its end",
                course.keyed()
                        ? then.cuts().equals(course.cuts()) && before.splits() == now.splits()
                        : work.splits().size() == before.splits());
        return alike.entrySet().stream()
                .filter(term -> !term.getValue())
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private static List<Split> without(ResumableScan.Cut cut, List<Ledger.Finished> kept) {
        Set<Integer> finished = kept.stream().map(Ledger.Finished::part).collect(toSet());
        List<Split> splits = new ArrayList<>();
        int part = 0;
        for (Split split : cut.splits()) {
            splits.add(!cut.course().keyed() || finished.contains(part) ? new Plan.Skipped(split.parts()) : split);
            part += split.parts();
        }
        return splits;
    }

    /** The results of all splits in their order, given those of this run's tasks. */
    List<Task.Result> joined(List<Task> tasks, List<Task.Result> results) {
        Map<Integer, Task.Result> all = new TreeMap<>();
        kept.forEach(split ->
                all.put(split.part(), new Task.Result(split.rows(), split.read(), split.written(), split.counts())));
        IntStream.range(0, tasks.size()).forEach(i -> all.put(tasks.get(i).firstPart(), results.get(i)));
        return List.copyOf(all.values());
    }

    /** When the runs began that read the rows. Empty if this one read them all. */
    List<String> moments() {
        boolean reads = splits.stream().anyMatch(split -> !(split instanceof Plan.Skipped));
        return kept.isEmpty()
                ? List.of()
                : Stream.concat(
                                kept.stream().map(Ledger.Finished::moment),
                                Stream.of(recording.moment()).filter(own -> reads))
                        .distinct()
                        .sorted()
                        .toList();
    }

    /** What a run's rows are sure to show, given the checkpoints of its tables. */
    public static String consistency(String ofOneRun, Stream<List<String>> moments) {
        return moments.allMatch(List::isEmpty) ? ofOneRun : "resumed, so from several moments";
    }
}
