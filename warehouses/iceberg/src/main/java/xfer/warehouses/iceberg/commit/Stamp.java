package xfer.warehouses.iceberg.commit;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.file.Mark;
import xfer.values.text.Json;

/**
 * What xfer commits with a snapshot: in its summary, and as a property of the table for the newest.
 *
 * @param commit tells this commit from all others
 * @param source the database, with no login, and the table or query
 * @param markFile holds the mark instead, if that is large; a name in the table's folder of marks
 *
 * @param moments when the runs began that read the rows, if one resumed another's work
 */
public record Stamp(
        int version,
        String commit,
        String source,
        @Nullable Mark mark,
        @Nullable String markFile,
        Fields fields,
        List<String> moments) {
    /**
     * The table's columns, by their ids.
     *
     * @param filled those for which xfer has brought values
     * @param absent those that the source did not have this time
     */
    public record Fields(List<Integer> filled, List<Integer> absent) {}

    static final int VERSION = 1;
    static final String KEY = "xfer.stamp";

    /** The property with the id of the snapshot that the table's stamp came with. */
    static final String SNAPSHOT = "xfer.snapshot";

    /** The stamp in a summary, or among a table's properties. */
    static Optional<Stamp> in(@Nullable Map<String, String> properties) {
        return Optional.ofNullable(properties)
                .map(all -> all.get(KEY))
                .map(json -> Json.readIfWhole(Stamp.class, json)
                        .filter(stamp -> stamp.version == VERSION)
                        .orElseThrow(() -> XferException.failed(
                                "The table's " + KEY + " is from a newer xfer, or was edited. Upgrade xfer.")));
    }

    /** Whether the table has had the commit of this id. */
    static boolean landed(String commit, TableMetadata table) {
        return Stream.concat(
                        Stream.of(table.properties()),
                        table.snapshots().stream().map(Snapshot::summary))
                .filter(Objects::nonNull)
                .anyMatch(properties -> properties.getOrDefault(KEY, "").contains('"' + commit + '"'));
    }

    Stamp with(@Nullable Mark other, @Nullable String file) {
        return new Stamp(version, commit, source, other, file, fields, moments);
    }
}
