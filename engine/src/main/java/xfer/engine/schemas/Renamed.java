package xfer.engine.schemas;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.TableSchema;
import xfer.api.database.TargetColumn;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Demand;
import xfer.api.pipeline.Scan;
import xfer.api.pipeline.Source;
import xfer.api.pipeline.Split;
import xfer.api.pipeline.WritePlan;
import xfer.values.text.Names;

/**
 * A source whose fields go to columns of other names. The source is asked for its own names, and never sees the others.
 *
 * @param renames the columns' names, by those of the fields
 */
public record Renamed(Source source, Map<String, String> renames) implements ForwardingSource {
    public static Source of(Source source, Map<String, String> renames) {
        return renames.isEmpty() ? source : new Renamed(source, renames);
    }

    @Override
    public Optional<TableSchema> schema() throws IOException, SQLException {
        return source.schema().map(own -> {
            Map<String, String> names = new HashMap<>();
            renames.forEach((field, column) -> names.put(requireField(field, own.names()), column));
            TableSchema renamed = renamed(own, names);
            if (Set.copyOf(renamed.names()).size() < renamed.names().size()) {
                throw XferException.usage(
                        "--rename gives two fields one name: " + String.join(", ", renamed.names()) + ".");
            }
            return renamed;
        });
    }

    private String requireField(String wanted, List<String> fields) {
        return Names.findHeader(wanted, fields)
                .orElseThrow(() -> XferException.failed("--rename names \"" + wanted + "\", which is not a field of "
                        + name() + ". The fields are: " + String.join(", ", fields) + "."));
    }

    private static TableSchema renamed(TableSchema schema, Map<String, String> names) {
        return new TableSchema(
                schema.name(),
                schema.origin(),
                schema.columns().stream()
                        .map(column -> named(column, names.getOrDefault(column.name(), column.name())))
                        .toList(),
                schema.primaryKey().stream()
                        .map(key -> names.getOrDefault(key, key))
                        .toList());
    }

    private static Column named(Column column, String name) {
        return new Column(name, column.type(), column.sqlType());
    }

    @Override
    public Scan scan(Demand demand) throws IOException, SQLException {
        Demand.Columns wanted = (Demand.Columns) demand;
        schema(); // fails if the source knows its fields, and lacks one
        Map<String, String> fields = new HashMap<>();
        renames.forEach((field, column) -> fields.put(
                Names.findHeader(column, wanted.targets(), TargetColumn::name)
                        .orElseGet(() -> Names.column("--rename", column, wanted.targets(), TargetColumn::name))
                        .name(),
                field));
        Map<String, String> back = new HashMap<>();
        List<TargetColumn> targets = new ArrayList<>();
        for (TargetColumn target : wanted.targets()) {
            // A column whose namesake goes elsewhere gets no field.
            String asked = fields.getOrDefault(
                    target.name(), renames.containsKey(target.name()) ? target.name() + " (no field)" : target.name());
            back.put(asked, target.name());
            Set<TargetColumn.Trait> traits = new HashSet<>(target.traits());
            if (fields.containsKey(target.name())) {
                traits.add(TargetColumn.Trait.NAMED);
            }
            targets.add(new TargetColumn(named(target.column(), asked), target.declaration(), traits));
        }
        Scan scan = source.scan(new Demand.Columns(targets, wanted.choice(), wanted.zone(), wanted.leniency()));
        return new RenamedScan(renamed(scan.schema(), back), scan);
    }

    private record RenamedScan(TableSchema schema, Scan scan) implements Scan {
        @Override
        public List<Split> splits(WritePlan plan) throws IOException, SQLException {
            return scan.splits(plan);
        }

        @Override
        public Checkpoint finish(List<Split.Summary> summaries, long rows) throws IOException, SQLException {
            return scan.finish(summaries, rows);
        }

        @Override
        public ZoneId zone() {
            return scan.zone();
        }
    }
}
