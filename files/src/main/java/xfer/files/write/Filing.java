package xfer.files.write;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import xfer.api.data.Column;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.SinkWriter;
import xfer.api.pipeline.WritePlan;
import xfer.files.partitions.Partitions;

/** A plan whose rows become files of a limited size, perhaps in partitions. {@link FileWriters} writes for it. */
public interface Filing extends WritePlan {
    /** One file, while it is written. */
    interface OpenFile extends SinkWriter {
        /** The bytes that have left the format's buffers. */
        long size();

        @Override
        List<? extends Fragment.File> finish() throws IOException;
    }

    /** Those of the columns that the files hold. */
    List<Column> fileColumns();

    long maxFileBytes();

    /** A new one for each thread. Empty if there are no partitions. */
    Optional<Partitions> partitions();

    /** Starts a file. The partition is one of {@link Partitions#names}, or empty, and the serial number counts the part's files in it. */
    OpenFile create(Attempt attempt, String partition, int part, int serial, long memory) throws IOException;

    /** Whether a part with no rows has a file all the same. */
    boolean keepsEmptyParts();

    /** A folder for rows that wait. */
    String scratch();

    @Override
    default SinkWriter open(Attempt attempt, int part) throws IOException {
        return FileWriters.open(this, attempt, part, (rows, counts) -> {
            try (rows) {
                return WaitingRows.write(List.of(rows), counts);
            }
        });
    }
}
