package xfer.warehouses.iceberg;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.file.Mark;
import xfer.formats.parquet.TableField;
import xfer.warehouses.iceberg.commit.Stamp;
import xfer.warehouses.iceberg.types.TableTypes;
import xfer.warehouses.iceberg.write.Fit;

/**
 * What a table holds when a run begins.
 *
 * @param base empty if the table does not exist
 * @param stamp the one that holds for its current snapshot
 * @param stays whether its rows outlast the run
 */
record BaseState(String name, Optional<TableMetadata> base, Optional<Stamp> stamp, boolean stays) {
    boolean holdsRows() {
        return stays
                && base.map(TableMetadata::currentSnapshot)
                        .filter(snapshot -> snapshot.summary() == null
                                || !"0".equals(snapshot.summary().get(SnapshotSummary.TOTAL_RECORDS_PROP)))
                        .isPresent();
    }

    /** Whether the table's rows have no values for a column. That includes one which another program has added, and xfer has never filled. */
    boolean lacks(String column) {
        return base.isPresent()
                && Fit.field(column, base.get().schema())
                        .filter(field -> stamp.isEmpty()
                                || !stays
                                || stamp.get().fields().filled().contains(field.fieldId()))
                        .isEmpty();
    }

    Optional<List<Column>> columns() {
        return base.map(
                table -> TableField.columns(TableTypes.fields(table.schema().columns(), Map.of())));
    }

    /** Fails if the source has a dropped column again. Otherwise returns the words for those that it has lost since the last load. */
    List<String> dropped(Stamp.Fields now, String source) {
        List<String> told = new ArrayList<>();
        for (NestedField column :
                stamp.isPresent() && holdsRows() ? base.orElseThrow().schema().columns() : List.<NestedField>of()) {
            Stamp.Fields then = stamp.orElseThrow().fields();
            boolean absent = now.absent().contains(column.fieldId());
            if (then.filled().contains(column.fieldId())
                    && absent != then.absent().contains(column.fieldId())) {
                if (!absent) {
                    throw XferException.failed(
                            source + " has the column " + column.name() + " again, but " + name
                                    + " has the values from before it was dropped. It needs a full load, with --replace; or leave the column out with --columns.");
                }
                told.add(column.name() + " was dropped, and is NULL in newer rows");
            }
        }
        return told;
    }

    /** Whether the stamp has this mark already, but for the time at which it was set. */
    boolean has(@Nullable Mark mark, Stamp.Fields fields) {
        return mark != null
                && stamp.filter(own -> own.fields().equals(fields))
                        .map(Stamp::mark)
                        .filter(own -> own.at(mark.run()).equals(mark))
                        .isPresent();
    }

    /** Fails if another program has changed the schema. Rows that are only added fit any schema that requires no further column. */
    void requireSchema(TableMetadata now, boolean onlyAdds) {
        TableMetadata then = base.orElse(now);
        boolean same = now.currentSchemaId() == then.currentSchemaId() && now.lastColumnId() == then.lastColumnId();
        boolean fits = onlyAdds
                && TypeUtil.indexById(now.schema().asStruct()).values().stream().allMatch(field -> {
                    NestedField before = then.schema().findField(field.fieldId());
                    return before == null
                            ? field.isOptional() && field.initialDefaultLiteral() == null
                            : (field.isOptional() || before.isRequired())
                                    && (field.type().isNestedType()
                                            || field.type().equals(before.type()));
                });
        if ((!same && !fits) || now.spec(then.defaultSpecId()) == null) {
            throw changed("changed the schema of");
        }
    }

    /** Fails if the stamp that holds now is another. */
    void requireStamp(Optional<Stamp> now) {
        if (!now.map(Stamp::commit).equals(stamp.map(Stamp::commit))) {
            throw changed("loaded or rolled back");
        }
    }

    /** Fails if another program has added rows, which a replacement would remove unseen. */
    void requireNoNewRows(TableMetadata now) {
        Long start = base.map(TableMetadata::currentSnapshot)
                .map(Snapshot::snapshotId)
                .orElse(null);
        for (Long id = now.currentSnapshot() == null
                        ? null
                        : now.currentSnapshot().snapshotId();
                id != null && !id.equals(start);
                id = now.snapshot(id).parentId()) {
            if (now.snapshot(id) == null
                    || !Set.of(DataOperations.REPLACE, DataOperations.DELETE)
                            .contains(String.valueOf(now.snapshot(id).operation()))) {
                throw changed("wrote to");
            }
        }
    }

    private XferException changed(String deed) {
        return XferException.failed("Another program " + deed + " " + name
                + " meanwhile, and nothing was committed. Run the command again.");
    }
}
