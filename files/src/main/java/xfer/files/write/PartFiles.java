package xfer.files.write;

import java.io.IOException;
import java.util.List;
import xfer.api.data.Column;
import xfer.api.file.Layout;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Footprint;
import xfer.api.pipeline.SinkWriter;
import xfer.api.pipeline.WritePlan;
import xfer.files.commit.Target;

/**
 * Writes each part as a numbered file in a staging folder.
 *
 * @param folder where the files are to be published
 * @param prefix of their names, which their numbers follow
 */
public record PartFiles(
        List<Column> columns, Layout layout, String folder, String staging, String prefix, int first, String suffix)
        implements WritePlan {
    @Override
    public String partName(int part) {
        return Target.partName(first + part).replace("part-m-", prefix) + suffix;
    }

    @Override
    public boolean filePerPart() {
        return true;
    }

    @Override
    public Footprint footprint() {
        return Footprint.ofFolder(folder);
    }

    @Override
    public SinkWriter open(Attempt attempt, int part) throws IOException {
        return new PartFile(attempt, attempt.path(this, part), columns, layout);
    }
}
