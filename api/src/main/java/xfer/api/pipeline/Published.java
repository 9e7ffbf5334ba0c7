package xfer.api.pipeline;

import java.util.List;
import xfer.api.file.Manifest;

/** The files that a commit added. */
public record Published(int files, long bytes) {
    public static Published of(List<Manifest.Part> parts) {
        return new Published(
                parts.size(), parts.stream().mapToLong(Manifest.Part::size).sum());
    }
}
