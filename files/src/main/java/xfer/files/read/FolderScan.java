package xfer.files.read;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import xfer.api.data.Column;
import xfer.api.data.RowSource;
import xfer.api.data.TableSchema;
import xfer.api.file.Layout;
import xfer.api.file.SourceFile;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.FileScan;
import xfer.api.pipeline.Split;
import xfer.api.pipeline.WritePlan;

/** The rows of a folder's files, whose fields have been matched to columns. */
public record FolderScan(TableSchema schema, FileSplit whole, Context context) implements FileScan {
    /** Each split has threads and a result of its own, which thousands of small files are not worth. */
    private static final int MAX_SPLITS = 256;

    @Override
    public List<Split> splits(WritePlan plan) {
        return plan.transactional() ? List.of(whole.passingBadRecordsOn()) : whole.divide(MAX_SPLITS);
    }

    @Override
    public List<Layout> layouts() {
        return whole.files().stream().map(SourceFile::layout).toList();
    }

    @Override
    public FolderScan keeping(List<Integer> some) {
        List<Column> columns = some.stream().map(whole.wanted()::get).toList();
        List<SourceFile> files = whole.files().stream()
                .map(file -> file.mapped(file.mapping().stream()
                        .map(column -> column < 0 ? column : some.indexOf(column))
                        .toList()))
                .toList();
        return new FolderScan(schema.with(columns), new FileSplit(files, columns, whole.options()), context);
    }

    @Override
    public Optional<RowSource> preview(List<Integer> columns) {
        return Optional.of(keeping(columns).rows());
    }

    @Override
    public List<SourceFile> files() {
        return whole.files();
    }

    @Override
    public FolderScan only(Set<String> paths) {
        return new FolderScan(
                schema,
                whole.only(files().stream()
                        .filter(file -> paths.contains(file.path()))
                        .toList()),
                context);
    }

    @Override
    public RowSource rows() {
        return out -> whole.read(context.plugins(), context.storage(), context.run(), out);
    }
}
