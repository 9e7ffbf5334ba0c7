package xfer.api.file;

import java.util.EnumSet;
import java.util.Set;

/** How strictly a folder is held to its manifest, and the largest record to expect of another program. */
public record FolderChecks(Set<Waiver> waivers, int maxRecordBytes) {
    public static final FolderChecks STRICT = new FolderChecks(Set.of(), 32 << 20);

    /** What the user has done on purpose. */
    public enum Waiver {
        /** Some files were removed, or records were cut from their ends. */
        REMOVED,
        EDITED
    }

    public FolderChecks lenient() {
        return new FolderChecks(EnumSet.allOf(Waiver.class), maxRecordBytes);
    }

    public boolean waives(Waiver change) {
        return waivers.contains(change);
    }
}
