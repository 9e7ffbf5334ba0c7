package xfer.api.pipeline;

import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import xfer.api.data.Column;
import xfer.api.data.TableSchema;
import xfer.api.file.Layout;
import xfer.api.file.Manifest;
import xfer.api.file.PartitionField;
import xfer.api.file.ReadOptions;

/** A source whose rows are in files. */
public interface FileSource extends Source {
    /** The manifest that describes the files' columns, if one does. */
    Optional<Manifest> manifest();

    /** The levels of folders that the files are in. */
    default List<PartitionField> partitions() {
        return List.of();
    }

    /** How xfer wrote the newest of the files, if it wrote any. */
    Optional<Layout> recordedLayout();

    /** The columns and types that the files say they have. */
    Optional<List<Column>> ownColumns() throws IOException;

    /** The columns that hold every value of files which name no types. It reads them through. The listed names are for text with no header. */
    TableSchema infer(List<String> listed) throws IOException;

    /** The files as rows of exactly these columns. The options count only for files that no manifest describes. */
    FileScan scan(List<Column> columns, ReadOptions options, ZoneId zone) throws IOException;

    /** A folder for the records that a table refuses, in the form in which these files have them. */
    Rejects rejects(String folder, long limit, String table) throws IOException;
}
