package xfer.core.file;

import xfer.core.XferException;

/**
 * How strictly a folder is held to its manifest, and the largest record to expect of another program.
 *
 * @param ignoreMissing whether files, or records at their ends, were removed on purpose
 * @param ignoreChecksums whether files were edited on purpose
 */
public record FolderChecks(boolean ignoreMissing, boolean ignoreChecksums, int maxRecordBytes) {
    public static final FolderChecks STRICT = new FolderChecks(false, false, 32 << 20);

    public FolderChecks lenient() {
        return new FolderChecks(true, true, maxRecordBytes);
    }

    /** Whether the file is to be as its entry says. Fails if its size shows that it is not. */
    public boolean expects(Manifest.Part part, Storage.Entry file) {
        if (!part.measured() || ignoreChecksums || (ignoreMissing && file.size() < part.size())) {
            return false;
        }
        if (file.size() != part.size()) {
            throw changed(file.path(), "has " + file.size() + " bytes, but its manifest lists " + part.size());
        }
        return true;
    }

    public static XferException changed(String path, String difference) {
        return new XferException(
                XferException.Category.DAMAGED,
                path + " " + difference + ". Copy it again or, if it was edited on purpose, pass --ignore-checksums.",
                null);
    }
}
