package xfer.api.file;

import java.util.List;
import java.util.Locale;
import xfer.api.data.Column;

/** One level of a folder's partitions: a column's value, or the day, month or year of it. */
public record PartitionField(Transform transform, String column) {
    /** What names the partition. */
    public enum Transform {
        IDENTITY,
        DAY,
        MONTH,
        YEAR
    }

    /** The columns that are left for the files of such partitions. */
    public static List<Column> without(List<PartitionField> fields, List<Column> columns) {
        return columns.stream()
                .filter(column -> !fields.contains(new PartitionField(Transform.IDENTITY, column.name())))
                .toList();
    }

    /** Whether the folder's name holds the column's whole value, so that the files leave the column out. */
    public boolean identity() {
        return transform == Transform.IDENTITY;
    }

    /** What stands before the "=" in a folder's name. */
    public String name() {
        return identity() ? column : column + "_" + function();
    }

    private String function() {
        return transform.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return identity() ? column : function() + "(" + column + ")";
    }
}
