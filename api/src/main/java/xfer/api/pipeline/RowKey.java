package xfer.api.pipeline;

import java.util.List;

/** How messages name a row that came from no file: by its table, and by the values of the columns at these indexes. */
public record RowKey(String table, List<Integer> columns) {}
