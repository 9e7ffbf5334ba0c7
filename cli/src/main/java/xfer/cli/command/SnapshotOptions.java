package xfer.cli.command;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Option;
import xfer.engine.read.ReadOption;
import xfer.values.text.Sets;

/** The flags that let rows come from more than one moment. */
final class SnapshotOptions {
    @Option(names = "--no-snapshot", description = "Let each reader see its own moment.")
    boolean noSnapshot;

    @Option(
            names = "--resume",
            description = "Keep finished splits if the run fails, and go on with those that an earlier run kept.")
    boolean resume;

    /** The options that these flags set, and those of the others that are true. */
    Set<ReadOption> with(Map<ReadOption, Boolean> others) {
        Map<ReadOption, Boolean> all = new HashMap<>(others);
        all.putAll(Map.of(ReadOption.NO_SNAPSHOT, noSnapshot, ReadOption.RESUME, resume));
        return Sets.of(all);
    }
}
