package xfer.engine.operations;

import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.api.Progress;
import xfer.api.Tagged;
import xfer.engine.pipeline.Failure;

/** One line of what the job jar tells the process that started it. */
public sealed interface Event extends Tagged {
    record Moved(long rows, long expected, Progress.Tables tables) implements Event {}

    record Output(String text) implements Event {}

    /** So many bytes of the request's pipe follow this line. */
    record Data(int length) implements Event {}

    record Announcement(String line) implements Event {}

    /** The last event of a run that succeeded. */
    record Done(Report report, List<String> notes) implements Event {}

    /** The last event of any other. */
    record Failed(
            Failure failure, List<String> notes, @Nullable String aftermath) implements Event {}
}
