package xfer.core.plan;

import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import xfer.core.data.Column;
import xfer.core.data.RowSource;
import xfer.core.file.Layout;
import xfer.core.file.Manifest;

/** Where one table's rows end up: a folder, or a warehouse's table. Opening it locks it, and closing it undoes what was not committed. */
public interface Landing extends Closeable {
    /**
     * What is about to be read.
     *
     * @param zone in which the connection shows zoned values
     */
    record Source(
            String name,
            List<Column> columns,
            List<String> primaryKey,
            @Nullable String splitBy,
            ZoneId zone,
            Database database) {}

    /** Answers questions about the source, in the import's snapshot. */
    interface Database {
        /** Reads some of the columns, by their indexes, in the source's types. */
        RowSource rows(List<Integer> columns);

        boolean nullable(String column) throws SQLException;
    }

    /**
     * How the rows are written.
     *
     * @param picks for each written column the index of the source's, or -1 for NULL
     * @param staging where tasks write; empty if they write no files
     */
    record Shape(
            List<Integer> picks, List<Column> written, Layout layout, Sink.Choice sink, String staging, int firstPart) {
        public static List<Integer> all(List<Column> columns) {
            return IntStream.range(0, columns.size()).boxed().toList();
        }
    }

    /** For the user. */
    String name();

    /** The folder whose manifest keeps the mark, if there is one. */
    @Nullable
    String folder();

    /** Whether rows are there already that would stay beside any new copies of them. */
    default boolean holdsRows() throws IOException {
        return false;
    }

    /** Whether rows are there already whose columns are not on record, as in Sqoop's text. */
    default boolean holdsUnnamedRows() throws IOException {
        return false;
    }

    /** Whether rows are there already that are known not to have this column. */
    default boolean lacks(String column) throws IOException {
        return false;
    }

    /** The format and the kind of types in which the source's columns are to be described. */
    Layout layout() throws IOException;

    /** Fails, before any row moves, if the source does not fit. */
    Shape shape(Source source) throws IOException, SQLException;

    /** The rows that are there already and will stay beside the new ones. Null if there are none. */
    default @Nullable RowSource kept(List<Column> columns, Layout layout) throws IOException {
        return null;
    }

    /** Publishes what the tasks wrote, given each one's summary. Returns the files that were added. */
    List<Manifest.Part> commit(Manifest written, List<String> summaries) throws IOException, SQLException;
}
