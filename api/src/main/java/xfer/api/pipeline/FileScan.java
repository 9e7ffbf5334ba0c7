package xfer.api.pipeline;

import java.util.List;

/** The rows of some files. */
public interface FileScan extends Scan {
    /** All of them, in order. */
    Split whole();

    /** With only some of the columns, by their indexes. */
    FileScan keeping(List<Integer> columns);
}
