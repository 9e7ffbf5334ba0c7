package xfer.formats.parquet;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.file.ChunkReader;
import xfer.api.file.ReadOptions;
import xfer.api.file.SourceFile;
import xfer.api.file.Storage;
import xfer.formats.blocks.HiveTimes;
import xfer.formats.blocks.TypedChunks;

/** Reads a Parquet file by its own schema. */
record ParquetReader(Storage.Input input, RowGroups groups, TypedChunks chunks) implements ChunkReader {
    static ChunkReader open(Storage.Input input, SourceFile file, List<Column> columns, ReadOptions options)
            throws IOException {
        Footer footer = Footer.read(input, file.entry());
        RowGroups groups = new RowGroups(
                input,
                footer.metadata().getRow_groups(),
                footer.row(),
                field -> file.mapping().get(field) >= 0,
                footer.notes(),
                options.maxRecordBytes(file),
                options.maxBlockBytes(file, RowGroups.RECORDS_IN_PAGES));
        return HiveTimes.around(
                shifted -> new ParquetReader(input, groups, new TypedChunks(shifted, columns, options)),
                file,
                columns,
                footer.notes());
    }

    @Override
    public @Nullable Pending next() throws IOException {
        Batch batch = groups.next();
        return batch == null ? null : chunks.pending(batch);
    }

    @Override
    public void close() throws IOException {
        input.close();
    }
}
