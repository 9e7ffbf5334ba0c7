package xfer.engine.schemas;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import xfer.api.Notes;
import xfer.api.data.Column;
import xfer.api.data.TableSchema;
import xfer.api.pipeline.Demand;
import xfer.api.pipeline.FileSource;
import xfer.api.pipeline.Scan;
import xfer.api.pipeline.Source;

/** Files that name no types, with the columns that their values were found to need. */
public record Inferred(Source source, TableSchema found) implements ForwardingSource {
    /** The files as a source that knows its columns, which it may have to read them through for. */
    public static Source of(FileSource files, List<String> listed, Notes notes) throws IOException, SQLException {
        if (files.schema().isPresent()) {
            return files;
        }
        TableSchema found = files.infer(listed);
        notes.add("Types chosen from all of " + files.name() + ": "
                + found.columns().stream()
                        .map(column -> column.name() + " " + shown(column))
                        .collect(joining(", "))
                + ". Name others with --map-column-sql.");
        return new Inferred(files, found);
    }

    private static String shown(Column column) {
        return switch (column.kind()) {
            case STRING -> column.type().json() ? "json" : "text";
            case LONG -> "bigint";
            case INSTANT -> "timestamp with time zone";
            default -> column.type().toString();
        };
    }

    @Override
    public Optional<TableSchema> schema() {
        return Optional.of(found);
    }

    /** The new table's columns count as listed, since the first records may show only some of the keys. */
    @Override
    public Scan scan(Demand demand) throws IOException, SQLException {
        Demand.Columns wanted = (Demand.Columns) demand;
        return source.scan(
                new Demand.Columns(wanted.targets(), Demand.Choice.LISTED, wanted.zone(), wanted.leniency()));
    }
}
