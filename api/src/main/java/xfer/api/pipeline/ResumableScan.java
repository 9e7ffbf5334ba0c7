package xfer.api.pipeline;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import xfer.api.file.Mark;

/** A scan that a later run can cut into the very same splits. */
public interface ResumableScan extends Scan {
    /**
     * What settles the rows of each split. It is stored, and so holds the user's SQL only as digests.
     *
     * @param source a digest of the database and the table
     * @param storage shows whether that table was emptied or made again
     * @param columns a digest of what is selected
     * @param rows a digest of the conditions
     * @param keyed whether the splits go by a key. If not, they mean nothing at another moment, and are kept only all together
     * @param cuts the literals of the keys between the splits
     * @param next the mark that an increment leads to
     * @param filled the gaps of earlier increments that this one found rows in
     */
    record Course(
            String source,
            String storage,
            String columns,
            String rows,
            boolean keyed,
            List<List<String>> cuts,
            @Nullable Mark next,
            List<Mark.Range> filled) {}

    /** Splits, and what they rest on. */
    record Cut(List<Split> splits, Course course) {}

    /** Like {@link #splits}, but it follows an earlier course as far as that fits. The splits are the same only if the courses are. */
    Cut cut(WritePlan plan, Optional<Course> earlier) throws IOException, SQLException;
}
