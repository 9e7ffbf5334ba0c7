package xfer.warehouses.iceberg.write;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.TableSchema;
import xfer.values.text.Names;
import xfer.warehouses.iceberg.types.TableTypes;

/**
 * How a source's columns go into a table's. Each goes to the one of its name, in that one's type, exactly or not at all.
 * An increment follows its source: the table gains the columns that it lacks, and widens those that Iceberg can.
 *
 * @param changes to the table's schema
 */
public record Fit(String table, TableSchema source, List<Change> changes) {
    private static final Set<Kind> TIMES = Set.of(Kind.DATE, Kind.TIME, Kind.TIMESTAMP, Kind.INSTANT);

    /** A change, and the words for it. */
    public record Change(String told, Consumer<UpdateSchema> update) {}

    public static Fit of(String table, Schema schema, TableSchema source, boolean follows) {
        List<Change> changes = new ArrayList<>();
        for (Column column : source.columns()) {
            NestedField field = field(column.name(), schema).orElse(null);
            org.apache.iceberg.types.Type own = TableTypes.iceberg(column.type());
            if (field == null && !follows) {
                throw XferException.failed(table + " has no column " + column.name()
                        + ", and only an increment changes its schema. Add it there, or leave it out with --columns.");
            }
            if (field == null) {
                changes.add(
                        new Change(column.name() + " was added", update -> update.addColumn(null, column.name(), own)));
            } else if (follows && own.isListType() == field.type().isListType()) {
                NestedField narrow =
                        own.isListType() ? field.type().asListType().fields().get(0) : field;
                org.apache.iceberg.types.Type wide =
                        own.isListType() ? own.asListType().elementType() : own;
                if (widens(wide, narrow.type())) {
                    changes.add(new Change(
                            column.name() + " was widened from " + narrow.type() + " to " + wide,
                            update -> update.updateColumn(
                                    schema.findColumnName(narrow.fieldId()), wide.asPrimitiveType())));
                }
            }
        }
        return new Fit(table, source, changes);
    }

    private static boolean widens(org.apache.iceberg.types.Type wide, org.apache.iceberg.types.Type narrow) {
        return !wide.equals(narrow)
                && !TIMES.contains(TableTypes.of(wide).kind())
                && TableTypes.writable(narrow)
                && TypeUtil.isPromotionAllowed(narrow, wide.asPrimitiveType());
    }

    public static Optional<NestedField> field(String column, Schema schema) {
        return Names.find(column, schema.columns(), NestedField::name);
    }

    public void evolve(Table draft) {
        if (!changes.isEmpty()) {
            UpdateSchema update = draft.updateSchema();
            changes.forEach(change -> change.update().accept(update));
            update.commit();
        }
    }

    /** For each field of the evolved schema the index of the source's column, or -1. Fails if the rows cannot be written. */
    List<Integer> picks(Schema schema) {
        List<Integer> picks =
                new ArrayList<>(Collections.nCopies(schema.columns().size(), -1));
        for (Column column : source.columns()) {
            NestedField field = field(column.name(), schema).orElseThrow();
            Kind kind = TableTypes.of(field.type()).kind();
            if (picks.set(schema.columns().indexOf(field), source.columns().indexOf(column)) >= 0) {
                throw XferException.failed("Two columns of " + source.name() + " would go to " + field.name() + " of "
                        + table + ". Leave one out with --columns.");
            }
            if (!TableTypes.writable(field.type())) {
                throw XferException.failed("Column " + field.name() + " of " + table + " is a " + field.type()
                        + ", which xfer does not write. Leave it out with --columns.");
            }
            if (TIMES.contains(column.kind()) && !TIMES.contains(kind) && kind != Kind.STRING) {
                throw XferException.failed("Column " + column + " cannot go to the " + field.type() + " that it is in "
                        + table + ". Turn it into one in a --query.");
            }
        }
        for (NestedField field : schema.columns()) {
            if (picks.get(schema.columns().indexOf(field)) < 0
                    && (field.isRequired()
                            || field.initialDefaultLiteral() != null
                            || field.writeDefaultLiteral() != null)) {
                throw XferException.failed("Column " + field.name() + " of " + table
                        + (field.isRequired() ? " is required" : " has a default, which xfer does not fill in")
                        + ", and " + source.name() + " has no such column. Give it a value in a --query.");
            }
        }
        return picks;
    }

    /** The ids of the evolved schema's columns, by whether the source has them. */
    public Map<Boolean, List<Integer>> loaded(Schema schema) {
        List<Integer> picks = picks(schema);
        return IntStream.range(0, picks.size())
                .boxed()
                .collect(Collectors.partitioningBy(
                        i -> picks.get(i) >= 0,
                        Collectors.mapping(i -> schema.columns().get(i).fieldId(), Collectors.toList())));
    }
}
