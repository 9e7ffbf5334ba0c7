package xfer.files.write;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import xfer.api.data.Column;
import xfer.api.file.Arrangement;
import xfer.api.file.FileFormat;
import xfer.api.file.Layout;
import xfer.api.file.PartitionField;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Footprint;
import xfer.api.pipeline.SinkWriter;
import xfer.api.pipeline.WritePlan;
import xfer.files.commit.Target;

/**
 * Writes each part as numbered files in a staging folder.
 *
 * @param key the columns whose ranges are recorded
 * @param folder where the files are to be published
 * @param prefix of their names, which their numbers follow
 */
public record PartFiles(
        List<Column> columns,
        List<Integer> picks,
        List<String> key,
        Layout layout,
        Arrangement arrangement,
        String folder,
        String staging,
        String prefix,
        int first,
        String suffix)
        implements WritePlan {
    /** As Hadoop names what a map task wrote, and what a reduce task did. */
    static final String IMPORTED = "part-m-";

    static final String MERGED = "part-r-";

    /** Large enough that listing costs little, and small enough that a merge rewrites little. */
    static final long USUAL_FILE_BYTES = 512 << 20;

    /** The arrangement with its limit filled in. Text and SequenceFiles have none, since scripts count on a file for each task. */
    static Arrangement settled(Arrangement asked, FileFormat format) {
        return asked.maxFileBytes() > 0
                ? asked
                : new Arrangement(
                        asked.partitions(), format.typed() && format.addsColumns() ? USUAL_FILE_BYTES : Long.MAX_VALUE);
    }

    /** The same rows in a scratch folder, with no partitions. */
    PartFiles drafted(String scratch) {
        return new PartFiles(
                columns,
                picks,
                List.of(),
                layout,
                new Arrangement(List.of(), Long.MAX_VALUE),
                folder,
                scratch,
                prefix,
                0,
                suffix);
    }

    /** Only the columns of the key. */
    PartFiles keys() {
        List<String> names = columns.stream().map(Column::name).toList();
        List<Integer> indexes = key.stream().map(names::indexOf).toList();
        return new PartFiles(
                indexes.stream().map(columns::get).toList(),
                indexes.stream().map(picks::get).toList(),
                key,
                layout,
                arrangement,
                folder,
                staging,
                prefix,
                first,
                suffix);
    }

    String stem(int part) {
        return Target.partName(first + part).replace(IMPORTED, prefix);
    }

    @Override
    public String partName(int part) {
        return stem(part) + suffix;
    }

    @Override
    public boolean filePerPart() {
        return arrangement.partitions().isEmpty();
    }

    @Override
    public Footprint footprint() {
        return Footprint.ofFolder(folder);
    }

    @Override
    public SinkWriter open(Attempt attempt, int part) throws IOException {
        return open(attempt, part, (rows, counts) -> {
            try (rows) {
                return WaitingRows.write(List.of(rows), counts);
            }
        });
    }

    SinkWriter open(Attempt attempt, int part, PartitionWriter.Rest rest) throws IOException {
        if (!filePerPart()) {
            return new PartitionWriter(this, attempt, part, rest);
        }
        FileSeries files = new FileSeries(this, attempt, attempt.memory(), new HashMap<>());
        files.moveTo("", part, 0);
        return files;
    }

    List<Column> fileColumns() {
        return PartitionField.without(arrangement.partitions(), columns);
    }
}
