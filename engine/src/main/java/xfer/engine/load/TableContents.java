package xfer.engine.load;

import java.util.List;
import java.util.Optional;
import xfer.api.file.Mark;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Contents;

/**
 * What a table holds, as an increment has to know it.
 *
 * @param unfilled the source's new columns that the table's rows cannot be given
 */
record TableContents(String table, Optional<Mark> mark, boolean holdsRows, List<String> unfilled) implements Contents {
    @Override
    public String name() {
        return "Table " + table;
    }

    @Override
    public Optional<Checkpoint> recover() {
        return Optional.of(new Checkpoint(mark.orElse(null)));
    }

    @Override
    public boolean lacks(String column) {
        return unfilled.contains(column);
    }
}
