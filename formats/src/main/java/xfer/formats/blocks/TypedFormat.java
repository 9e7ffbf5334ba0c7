package xfer.formats.blocks;

import xfer.api.file.FileFormat;
import xfer.api.file.ReadOptions;
import xfer.api.file.SourceFile;
import xfer.formats.text.CsvRecords;

/** A format whose fields have types of their own. It has no text to set aside, so refused records are written as CSV. */
public interface TypedFormat extends FileFormat {
    @Override
    default boolean typed() {
        return true;
    }

    @Override
    default RejectTemplate rejects(SourceFile file, ReadOptions options) {
        return CsvRecords.template(file);
    }
}
