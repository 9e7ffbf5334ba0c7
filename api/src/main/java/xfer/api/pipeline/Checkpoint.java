package xfer.api.pipeline;

import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.api.file.Mark;

/**
 * How far a source has got. A sink commits it with the rows.
 *
 * @param mark that of an increment
 * @param moments when the runs began that read the rows, if this one resumed another's work
 */
public record Checkpoint(@Nullable Mark mark, List<String> moments) {
    public static final Checkpoint NONE = new Checkpoint(null);

    public Checkpoint(@Nullable Mark mark) {
        this(mark, List.of());
    }
}
