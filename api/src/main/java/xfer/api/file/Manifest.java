package xfer.api.file;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Column;
import xfer.api.data.TableSchema;

/**
 * What a folder says about itself, in .xfer/manifest.json.
 *
 * @param source the database, with no login, and the table or query
 */
public record Manifest(
        int version,
        String source,
        List<Column> columns,
        List<String> primaryKey,
        List<Part> files,
        @Nullable Mark mark) {
    public static final int VERSION = 2;
    public static final String FOLDER = ".xfer";
    public static final String PATH = FOLDER + "/manifest.json";

    /**
     * One data file.
     *
     * @param crc32c null in version 1, and for a file that people may edit
     * @param constants values that all its rows have, and that it does not hold
     */
    public record Part(
            String name,
            long size,
            long rows,
            @Nullable String crc32c,
            Layout layout,
            @Nullable List<Constant> constants) {
        /** A file that people may edit, so that only its layout is known. */
        public static Part editable(String name, Layout layout, @Nullable List<Constant> constants) {
            return new Part(name, 0, 0, null, layout, constants);
        }

        public Part named(String other) {
            return new Part(other, size, rows, crc32c, layout, constants);
        }

        /** Whether the size and the count of rows are on record. */
        public boolean measured() {
            return size > 0 || crc32c != null;
        }
    }

    public static Manifest of(TableSchema schema, List<Part> files, @Nullable Mark mark) {
        return new Manifest(VERSION, schema.origin(), schema.columns(), schema.primaryKey(), files, mark);
    }

    public Manifest with(List<Part> earlier) {
        return new Manifest(
                VERSION,
                source,
                List.copyOf(columns),
                primaryKey,
                Stream.concat(earlier.stream(), files.stream()).toList(),
                mark);
    }

    public Manifest marked(@Nullable Mark other) {
        return new Manifest(version, source, columns, primaryKey, files, other);
    }

    public Manifest listing(List<Part> others) {
        return new Manifest(version, source, columns, primaryKey, others, mark);
    }

    public long rows() {
        return files.stream().mapToLong(Part::rows).sum();
    }

    public Optional<Part> part(String name) {
        return files.stream().filter(part -> part.name().equals(name)).findFirst();
    }
}
