package xfer.api.pipeline;

import java.util.List;

/** The rows of some files. */
public interface FileScan extends Scan {
    /** All the files as one split, in order. */
    Split whole();

    /** This scan with only some of the columns, by their indexes. */
    FileScan keeping(List<Integer> columns);
}
