package xfer.api.file;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Column;
import xfer.api.data.TableSchema;

/**
 * What a folder says about itself, in .xfer/manifest.json.
 *
 * @param source the database, with no login, and the table or query
 * @param partitions null if the files are in the folder itself
 * @param dropped the columns that the source no longer has, and that are NULL in newer rows; null if there are none
 * @param moments when the runs began that read the rows, if one resumed another's work; else null
 * @param run tells who made it, in an object store or in a resumable run; else null
 */
public record Manifest(
        int version,
        String source,
        List<Column> columns,
        List<String> primaryKey,
        List<Part> files,
        @Nullable Mark mark,
        @Nullable List<PartitionField> partitions,
        @Nullable List<String> dropped,
        @Nullable List<String> moments,
        @Nullable String run) {
    public static final int VERSION = 2;
    public static final String FOLDER = ".xfer";
    public static final String PATH = FOLDER + "/manifest.json";

    /**
     * One data file.
     *
     * @param name its path from the folder on
     * @param crc32c null in version 1, and for a file that people may edit
     * @param constants values that all its rows have, and that neither it nor its path holds
     * @param ranges of those of the key's columns for which they are known
     */
    public record Part(
            String name,
            long size,
            long rows,
            @Nullable String crc32c,
            Layout layout,
            @Nullable List<Constant> constants,
            @Nullable List<KeyRange> ranges) {
        public Part(
                String name,
                long size,
                long rows,
                @Nullable String crc32c,
                Layout layout,
                @Nullable List<Constant> constants) {
            this(name, size, rows, crc32c, layout, constants, null);
        }

        /** A file that people may edit, so that only its layout is known. */
        public static Part editable(String name, Layout layout, @Nullable List<Constant> constants) {
            return new Part(name, 0, 0, null, layout, constants);
        }

        public static Set<String> names(List<Part> parts) {
            return parts.stream().map(Part::name).collect(toSet());
        }

        public Part named(String other) {
            return new Part(other, size, rows, crc32c, layout, constants, ranges);
        }

        public Part with(List<KeyRange> others) {
            return new Part(name, size, rows, crc32c, layout, constants, others.isEmpty() ? null : others);
        }

        /** Whether the size and the count of rows are on record. */
        public boolean measured() {
            return size > 0 || crc32c != null;
        }
    }

    /** A list with nothing in it is not stored. */
    public Manifest {
        partitions = orNull(partitions);
        dropped = orNull(dropped);
        moments = orNull(moments);
    }

    private static <T> @Nullable List<T> orNull(@Nullable List<T> list) {
        return list == null || list.isEmpty() ? null : list;
    }

    public static Manifest of(TableSchema schema, List<Part> files, @Nullable Mark mark) {
        return new Manifest(
                VERSION, schema.origin(), schema.columns(), schema.primaryKey(), files, mark, null, null, null, null);
    }

    public Manifest with(List<Part> earlier) {
        List<Part> all = Stream.concat(earlier.stream(), files.stream()).toList();
        return new Manifest(VERSION, source, columns, primaryKey, all, mark, partitions, dropped, moments, run);
    }

    public Manifest by(List<PartitionField> others) {
        return new Manifest(version, source, columns, primaryKey, files, mark, others, dropped, moments, run);
    }

    public Manifest dropping(List<String> names) {
        return new Manifest(version, source, columns, primaryKey, files, mark, partitions, names, moments, run);
    }

    public Manifest readAt(List<String> times) {
        return new Manifest(version, source, columns, primaryKey, files, mark, partitions, dropped, times, run);
    }

    public Manifest madeBy(String id) {
        return new Manifest(version, source, columns, primaryKey, files, mark, partitions, dropped, moments, id);
    }

    public List<String> droppedColumns() {
        return requireNonNullElse(dropped, List.of());
    }

    public List<PartitionField> partitionFields() {
        return requireNonNullElse(partitions, List.of());
    }

    /** The columns that the files hold, which are those that their paths do not. */
    public List<Column> fileColumns() {
        return PartitionField.without(partitionFields(), columns);
    }

    public Manifest marked(@Nullable Mark other) {
        return new Manifest(version, source, columns, primaryKey, files, other, partitions, dropped, moments, run);
    }

    public Manifest listing(List<Part> others) {
        return new Manifest(version, source, columns, primaryKey, others, mark, partitions, dropped, moments, run);
    }

    public long rows() {
        return files.stream().mapToLong(Part::rows).sum();
    }

    public Optional<Part> part(String name) {
        return files.stream().filter(part -> part.name().equals(name)).findFirst();
    }
}
