package xfer.backend.mapreduce;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import xfer.api.pipeline.Split;
import xfer.engine.merge.MergeSplit;
import xfer.engine.pipeline.Limits;
import xfer.engine.pipeline.Plan;

/** What a job's map tasks are to do: one plan, and for each of them the indexes of its tasks or, in a merge, of its files. */
public record Assignment(Plan plan, List<Share> shares, Limits limits) {
    /** One map task's part. */
    public record Share(List<Integer> indexes) {}

    /** Deals the splits out, the heaviest first, each to the lightest share. */
    static Assignment of(Plan plan, List<Split> splits, int maps, Limits limits) {
        List<Long> weights = splits.stream()
                .map(Split::footprint)
                .map(read -> read.hasDatabase() ? read.rows() : read.bytes())
                .toList();
        List<List<Integer>> shares =
                Stream.<List<Integer>>generate(ArrayList::new).limit(maps).toList();
        long[] loads = new long[maps];
        IntStream.range(0, weights.size())
                .boxed()
                .sorted(Comparator.comparing(weights::get).reversed())
                .forEach(index -> {
                    int lightest = IntStream.range(0, maps)
                            .boxed()
                            .min(Comparator.comparingLong(map -> loads[map]))
                            .orElseThrow();
                    shares.get(lightest).add(index);
                    loads[lightest] += weights.get(index) + 1;
                });
        return new Assignment(
                plan,
                shares.stream()
                        .map(indexes -> new Share(indexes.stream().sorted().toList()))
                        .toList(),
                limits.share(maps));
    }

    /** A map task's share as a plan of its own. */
    Plan share(int map) {
        int threads = (plan.parallelism() + shares.size() - 1 - map) / shares.size();
        return plan.only(shares.get(map).indexes(), Math.max(1, threads));
    }

    /** The split that needs reduce tasks, if the plan is a merge. */
    static Optional<MergeSplit> merge(Plan plan) {
        return Optional.of(plan.transfers().get(0).splits().get(0))
                .filter(MergeSplit.class::isInstance)
                .map(MergeSplit.class::cast);
    }
}
