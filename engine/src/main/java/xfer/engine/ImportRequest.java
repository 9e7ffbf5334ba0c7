package xfer.engine;

import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import xfer.core.file.FolderChecks;
import xfer.core.file.Layout;
import xfer.core.file.Mark;
import xfer.core.file.Storage;
import xfer.core.file.Target;
import xfer.core.plan.Warehouse;

/**
 * What the user asked of import, import-all-tables or verify.
 *
 * @param layout its zone is filled in once the database has been asked
 */
public record ImportRequest(
        Source source,
        Splitting splitting,
        Placement placement,
        Layout layout,
        Typing typing,
        @Nullable Incremental incremental,
        FolderChecks checks,
        boolean snapshot,
        boolean validate,
        boolean dryRun) {
    /** A table, a query, or with neither, all tables but the excluded ones. */
    public record Source(
            @Nullable String schema,
            @Nullable String table,
            @Nullable String query,
            List<String> excluded,
            List<String> columns,
            @Nullable String where) {
        public boolean all() {
            return table == null && query == null;
        }
    }

    /**
     * What the user said about types.
     *
     * @param javaTypes column names and the Java types that --map-column-java gives them
     * @param keepDecimals whether decimals stay decimals among Sqoop's types
     */
    public record Typing(Map<String, String> javaTypes, boolean keepDecimals) {
        public static final Typing USUAL = new Typing(Map.of(), false);
    }

    /** A limit of 0 means none. */
    public record Splitting(
            int mappers, @Nullable String column, @Nullable String boundaryQuery, long limit, boolean oneIfKeyless) {}

    /**
     * The target itself, or else the parent of folders named for their tables.
     *
     * @param mergeKey if it has columns, new rows replace the folder's rows with the same key
     */
    public record Placement(
            @Nullable String target,
            String parent,
            Target.Mode mode,
            List<String> mergeKey,
            Warehouse.@Nullable Order warehouse) {
        /** What would make a table's name more than one visible folder. */
        private static final Pattern UNSAFE = Pattern.compile("[/%\\p{Cntrl}]|^\\.");

        public String path(String table) {
            return target != null
                    ? target
                    : Storage.child(
                            parent,
                            UNSAFE.matcher(table)
                                    .replaceAll(unsafe -> "%"
                                            + HexFormat.of().withUpperCase().toHexDigits((byte)
                                                    unsafe.group().charAt(0))));
        }
    }

    /**
     * Which rows are new.
     *
     * @param lastValue wins over every mark
     */
    public record Incremental(
            Mark.Mode mode,
            String column,
            @Nullable String lastValue,
            long maxWaitSeconds,
            long overlapSeconds,
            Memory memory) {}

    /**
     * What a saved job knows of its earlier runs.
     *
     * @param firstValue counts only while there is no mark
     * @param unsettled the folders of runs that may have committed without telling the job
     */
    public record Memory(@Nullable String firstValue, List<Mark> marks, List<Placement> unsettled) {
        public static final Memory NONE = new Memory(null, List.of(), List.of());
    }

    public ImportRequest with(Incremental other) {
        return new ImportRequest(
                source, splitting, placement, layout, typing, other, checks, snapshot, validate, dryRun);
    }

    ImportRequest lenient() {
        return new ImportRequest(
                source,
                splitting,
                placement,
                layout,
                typing,
                incremental,
                checks.lenient(),
                snapshot,
                validate,
                dryRun);
    }

    ImportRequest reading(List<String> columns, Map<String, String> types) {
        return new ImportRequest(
                new Source(source.schema, source.table, source.query, source.excluded, columns, source.where),
                splitting,
                placement,
                layout,
                new Typing(types, false),
                incremental,
                checks,
                snapshot,
                validate,
                dryRun);
    }
}
