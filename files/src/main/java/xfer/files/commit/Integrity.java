package xfer.files.commit;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.file.FolderChecks;
import xfer.api.file.Manifest;
import xfer.api.file.SourceFile;
import xfer.api.file.Storage;
import xfer.files.storage.Crc32c;

/** Holds files to what their manifest, and their listing, say of them. */
public final class Integrity {
    private Integrity() {}

    /** Whether the file has to match its manifest entry. Fails if it has to, and has another size. */
    public static boolean expects(Manifest.Part part, Storage.Entry file, FolderChecks checks) {
        if (!part.measured()
                || checks.waives(FolderChecks.Waiver.EDITED)
                || (checks.waives(FolderChecks.Waiver.REMOVED) && file.size() < part.size())) {
            return false;
        }
        if (file.size() != part.size()) {
            throw changed(file.path(), "has " + file.size() + " bytes, but its manifest lists " + part.size());
        }
        return true;
    }

    public static XferException changed(String path, String difference) {
        return XferException.damaged(
                path + " " + difference + ". Copy it again or, if it was edited on purpose, pass --ignore-checksums.");
    }

    /** Reads the file through, so that no record of a damaged one is ever handed on. */
    public static void requireChecksum(Storage storage, SourceFile file, Run run) throws IOException {
        if (file.recorded().crc32c() == null) {
            return;
        }
        Crc32c checksum = new Crc32c();
        byte[] buffer = new byte[(int) Math.min(64 << 10, file.size() + 1)];
        try (InputStream in = storage.open(file.path())) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                checksum.update(buffer, 0, count);
                run.check();
            }
        }
        if (!checksum.value().equals(file.recorded().crc32c())) {
            requireUnchanged(storage, file.entry());
            throw changed(file.path(), "fails the checksum in its manifest");
        }
    }

    /**
     * Fails if a file has changed since it was listed. Otherwise the rows that were read are those of one version of the
     * folder.
     */
    public static void requireUnchanged(Storage storage, Storage.Entry listed) throws IOException {
        if (!storage.find(listed.path()).equals(Optional.of(listed))) {
            throw XferException.damaged(
                    listed.path()
                            + " was changed or removed while its folder was being read. Run the command again once that is written.");
        }
    }
}
