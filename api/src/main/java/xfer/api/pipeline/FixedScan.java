package xfer.api.pipeline;

import java.util.List;
import xfer.api.data.TableSchema;
import xfer.api.file.Layout;

/** A scan whose splits do not depend on the sink. */
public record FixedScan(TableSchema schema, List<String> key, List<Split> splits, List<Layout> layouts)
        implements Scan {
    @Override
    public List<Split> splits(WritePlan plan) {
        return splits;
    }
}
