package xfer.engine;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.core.file.FolderChecks;
import xfer.core.plan.Warehouse;

/** What a command is to do. Exactly the part that its tool needs is set. */
public record Work(
        Tool tool,
        @Nullable String schema,
        @Nullable ImportRequest importing,
        @Nullable ExportRequest exporting,
        @Nullable MergeRequest merging,
        @Nullable Statement statement,
        @Nullable Inspection inspection) {
    /** The tools that the engine runs. */
    public enum Tool {
        LIST_DATABASES,
        LIST_TABLES,
        EVAL,
        IMPORT,
        EXPORT,
        MERGE,
        VERIFY,
        INSPECT,
        DESCRIBE
    }

    /** For eval. */
    public record Statement(String sql, Evaluator.Style style) {}

    /** For inspect. */
    public record Inspection(String path, int records, FolderChecks checks) {}

    public static Work listing(Tool tool, @Nullable String schema) {
        return new Work(tool, schema, null, null, null, null, null);
    }

    public static Work of(Tool tool, ImportRequest request) {
        return new Work(tool, null, request, null, null, null, null);
    }

    public static Work of(ExportRequest request) {
        return new Work(Tool.EXPORT, null, null, request, null, null, null);
    }

    public static Work of(MergeRequest request) {
        return new Work(Tool.MERGE, null, null, null, request, null, null);
    }

    public static Work of(Statement statement) {
        return new Work(Tool.EVAL, null, null, null, null, statement, null);
    }

    public static Work of(Inspection inspection) {
        return new Work(Tool.INSPECT, null, null, null, null, null, inspection);
    }

    /** Whether it runs SQL that the user wrote, in which a bare name could mean a table. */
    public boolean hasUsersSql() {
        return statement != null
                || (importing != null
                        && (importing.source().query() != null
                                || importing.source().where() != null
                                || importing.splitting().boundaryQuery() != null));
    }

    /** The name of the warehouse that the command reads or writes. */
    public Optional<String> warehouse() {
        return Optional.ofNullable(
                        importing != null
                                ? importing.placement().warehouse()
                                : exporting != null ? exporting.warehouse() : null)
                .map(Warehouse.Order::warehouse);
    }

    /** The files and folders that the command reads or writes. */
    public List<String> paths() {
        if (importing != null && tool != Tool.DESCRIBE) {
            return Stream.concat(
                            Stream.of(importing.placement()),
                            Stream.ofNullable(importing.incremental())
                                    .flatMap(incremental -> incremental.memory().unsettled().stream()))
                    .map(placement -> requireNonNullElse(placement.target(), placement.parent()))
                    .toList();
        }
        if (exporting != null) {
            return Stream.concat(
                            Stream.of(exporting.path()),
                            Stream.ofNullable(exporting.rejecting().folder()))
                    .toList();
        }
        return merging != null
                ? List.of(merging.target(), merging.onto(), merging.newData())
                : inspection != null ? List.of(inspection.path()) : List.of();
    }
}
