package xfer.api.pipeline;

import java.util.List;
import java.util.Set;
import xfer.api.data.RowSource;
import xfer.api.file.SourceFile;

/** The rows of some files. */
public interface FileScan extends Scan {
    /** All the files as one split, in order. */
    Split whole();

    /** This scan with only some of the columns, by their indexes. */
    FileScan keeping(List<Integer> columns);

    List<SourceFile> files();

    /** This scan with only the files at these paths. */
    FileScan only(Set<String> paths);

    /** The rows, for this process to read. */
    RowSource rows();
}
