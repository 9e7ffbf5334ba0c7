package xfer.api.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import xfer.api.Notes;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;

/** One kind of file. */
public interface FileFormat {
    /** What a typed file says about itself. */
    record Schema(List<Column> columns, boolean sqoopTypes) {}

    /**
     * What is known before a file is looked into.
     *
     * @param recorded how its manifest says that it was written
     * @param columns those that may be loaded
     * @param widths the numbers of fields that a record with no header may have
     * @param columnsChosen whether the user listed them, so that other fields may be left out
     */
    record Probe(
            ReadOptions options,
            @Nullable Layout recorded,
            List<Column> recordedColumns,
            String zone,
            List<Column> columns,
            List<Integer> widths,
            boolean columnsChosen,
            Notes notes) {}

    /** How a file of rejected records starts, and how it is to be read. Its dialect is null unless a manifest must say it. */
    record RejectTemplate(String suffix, String header, Charset charset, Layout layout) {}

    String name();

    /** Whether its files carry their own column types. */
    default boolean typed() {
        return false;
    }

    /** What follows part-m-00000. Fails if the format cannot have the layout's codec. */
    String suffix(Layout layout);

    /** Starts a file. The writer buffers about {@code memory} bytes at most, and leaves the stream open. */
    BatchWriter writer(OutputStream out, List<Column> columns, Layout layout, long memory) throws IOException;

    /** Starts a file that is put together from others, which {@link #writer} has written. */
    default Joiner joiner(OutputStream out, List<Column> columns, Layout layout) throws IOException {
        throw XferException.usage("A stream cannot be written as " + name() + ". Name a folder.");
    }

    /** The type in which this format stores a column. */
    default Type stored(Type type) {
        return type;
    }

    /** Whether it stores lists, JSON and UUIDs as such, and not as mere text. */
    default boolean keepsShapes() {
        return false;
    }

    /** The type in which Sqoop stores a column in this format. */
    default Type sqoopType(Type type) {
        return switch (type.kind()) {
            case FLAG -> Type.of(Kind.BOOLEAN);
            case DECIMAL -> Type.STRING;
            case DATE, TIME, TIMESTAMP, INSTANT -> Type.of(Kind.LONG);
            default -> type;
        };
    }

    /** Whether a file has the types that Sqoop gives this format. */
    default boolean hasSqoopTypes(Storage storage, Storage.Entry file) throws IOException {
        Schema schema = schema(storage, file);
        return schema != null && schema.sqoopTypes();
    }

    /** Hidden files that other programs need beside the data, by their paths in the folder. */
    default Map<String, String> companions(List<Column> columns, Layout layout) {
        return Map.of();
    }

    /** Whether older files of a folder can lack a column, since readers find columns by name. */
    default boolean addsColumns() {
        return false;
    }

    /** Whether a file of this name, which starts with these bytes, is of this format. Formats are asked in order. */
    default boolean recognises(String name, byte[] head) {
        return false;
    }

    /** Describes a file for export. A typed format needs only its schema for that. */
    default SourceFile probe(Storage storage, Storage.Entry file, Probe probe) throws IOException {
        Schema schema = requireNonNull(schema(storage, file));
        boolean sqoopTypes = schema.sqoopTypes()
                || (probe.recorded() != null && probe.recorded().sqoopTypes());
        // Sqoop counted its milliseconds in the zone of its own process, not of the connection.
        String zone = sqoopTypes && probe.recorded() == null && probe.options().zone() == null
                ? ZoneId.systemDefault().getId()
                : probe.zone();
        return SourceFile.typed(file, Layout.of(name(), null, zone, sqoopTypes), schema.columns());
    }

    ChunkReader reader(Storage storage, SourceFile file, List<Column> columns, ReadOptions options) throws IOException;

    /** How the file's refused records are set aside. */
    RejectTemplate rejects(SourceFile file, ReadOptions options);

    /** The names that a file of an untyped format seems to give its fields, for when there is no table to go by. */
    default List<String> fieldNames(Storage storage, Storage.Entry file, ReadOptions options) throws IOException {
        return List.of();
    }

    /** Null if the file does not record its columns, as text and Sqoop's SequenceFiles do not. */
    default @Nullable Schema schema(Storage storage, Storage.Entry file) throws IOException {
        return null;
    }
}
