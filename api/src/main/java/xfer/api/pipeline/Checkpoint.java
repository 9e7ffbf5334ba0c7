package xfer.api.pipeline;

import org.jspecify.annotations.Nullable;
import xfer.api.file.Mark;

/** How far a source has got. A sink commits it with the rows. The mark is that of an increment. */
public record Checkpoint(@Nullable Mark mark) {
    public static final Checkpoint NONE = new Checkpoint(null);
}
