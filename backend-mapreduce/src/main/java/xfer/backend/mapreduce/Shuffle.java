package xfer.backend.mapreduce;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.util.ReflectionUtils;
import xfer.api.file.Storage;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Footprint;
import xfer.api.pipeline.Split;
import xfer.engine.merge.LocalSplit;
import xfer.engine.merge.MergeSplit;
import xfer.engine.pipeline.Plan;
import xfer.engine.pipeline.Task;
import xfer.values.rows.Scatter;
import xfer.values.rows.Scratch;
import xfer.values.rows.Spill;

/**
 * A merge as map and reduce tasks. Maps deal blocks of rows out by their keys' hashes, and each reduce merges its part as the local
 * backend would. A block's key is its part, its side, its file and its number, so that the shuffle keeps each side's order.
 */
final class Shuffle {
    private static final int PART_SHIFT = 53;
    private static final int SIDE_SHIFT = 52;
    private static final int FILE_SHIFT = 30;
    private static final int OLDER = 0;
    private static final int NEWER = 1;

    private Shuffle() {}

    static void configure(Job job, int parts) {
        job.setMapOutputKeyClass(LongWritable.class);
        job.setMapOutputValueClass(BytesWritable.class);
        job.setPartitionerClass(ByPart.class);
        job.setReducerClass(Reduce.class);
        job.setNumReduceTasks(parts);
        // A reduce that starts early only keeps a container from the maps.
        job.getConfiguration().setFloat(MRJobConfig.COMPLETED_MAPS_FOR_REDUCE_SLOWSTART, 1);
    }

    /** The older files, then the newer. */
    static List<Split> files(MergeSplit merge) {
        return Stream.of(merge.older(), merge.newer())
                .flatMap(side -> side.divide(Integer.MAX_VALUE).stream())
                .toList();
    }

    static void map(
            Container container, MergeSplit merge, TaskInputOutputContext<?, ?, LongWritable, BytesWritable> context)
            throws IOException, SQLException {
        List<Split> files = files(merge);
        int olderFiles = merge.older().divide(Integer.MAX_VALUE).size();
        Attempt attempt = container.engine().attempt(Optional.empty(), container.id(), Task.MEMORY);
        for (int index : container.assignment().shares().get(container.task()).indexes()) {
            boolean older = index < olderFiles;
            AtomicLong place =
                    new AtomicLong((long) (older ? OLDER : NEWER) << SIDE_SHIFT | (long) index << FILE_SHIFT);
            Scatter scatter =
                    new Scatter(merge.merged(), merge.keyColumns(), 0, merge.parts(), (part, block, length) -> {
                        try {
                            context.write(
                                    new LongWritable((long) part << PART_SHIFT | place.getAndIncrement()),
                                    new BytesWritable(block, length));
                        } catch (InterruptedException e) {
                            throw new IOException(e);
                        }
                    });
            files.get(index).read(attempt, List.of(scatter));
            scatter.finish();
        }
    }

    /** Sends each block to the reduce of its part. */
    public static final class ByPart extends Partitioner<LongWritable, BytesWritable> {
        @Override
        public int getPartition(LongWritable key, BytesWritable block, int parts) {
            return (int) (key.get() >>> PART_SHIFT);
        }
    }

    /** Spills its blocks to the container's disk, since a merge reads the newer side twice. */
    public static final class Reduce extends Reducer<LongWritable, BytesWritable, NullWritable, NullWritable> {
        @Override
        public void run(Context context) throws IOException {
            Container container = Container.start(
                    context,
                    ReflectionUtils.newInstance(
                            context.getConfiguration()
                                    .getClass(MRJobConfig.MAP_CLASS_ATTR, MapTask.class, MapTask.class),
                            null));
            Plan plan = container.assignment().plan();
            MergeSplit merge = Assignment.merge(plan).orElseThrow();
            Storage storage = container.engine().storage();
            container.supervise(context, () -> {
                try (Spill sides = new Spill(
                        Scratch.in(storage, storage.resolve("file:" + System.getProperty("user.dir"))),
                        merge.merged())) {
                    while (context.nextKeyValue()) {
                        BytesWritable block = context.getCurrentValue();
                        sides.accept(
                                (int) (context.getCurrentKey().get() >>> SIDE_SHIFT & 1),
                                block.getBytes(),
                                block.getLength());
                    }
                    Split part = new MergeSplit(
                            new LocalSplit(sides.part(OLDER), Footprint.NONE),
                            new LocalSplit(sides.part(NEWER), Footprint.NONE),
                            merge.merged(),
                            merge.key(),
                            merge.scratch(),
                            1);
                    Plan.Transfer whole = plan.transfers().get(0);
                    return container.run(
                            plan.with(
                                    List.of(new Plan.Transfer(
                                            whole.name(), List.of(part), whole.sink(), container.task())),
                                    1),
                            Optional.empty());
                }
            });
        }
    }
}
