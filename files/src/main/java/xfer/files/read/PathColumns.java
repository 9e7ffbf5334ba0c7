package xfer.files.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import xfer.api.data.BadValue;
import xfer.api.data.Column;
import xfer.api.data.Conventions;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.file.Constant;
import xfer.files.partitions.PartitionPaths;
import xfer.values.Parser;
import xfer.values.Printer;
import xfer.values.text.Names;

/** The columns that only the paths of another program's files have. */
final class PathColumns {
    private PathColumns() {}

    /** Each is an integer or a date if that would change the spelling of none of its values, and otherwise text. */
    static List<Column> of(Listing listing, List<Column> inFiles) {
        Map<String, Set<String>> values = new LinkedHashMap<>();
        for (Listing.Found each : listing.files()) {
            for (Constant constant :
                    PartitionPaths.below(listing.base(), each.file().path())) {
                Set<String> seen = values.computeIfAbsent(constant.name(), first -> new HashSet<>());
                if (constant.value() != null && !constant.value().equals("NULL")) {
                    seen.add(constant.value());
                }
            }
        }
        return values.entrySet().stream()
                .filter(column ->
                        Names.findHeader(column.getKey(), inFiles, Column::name).isEmpty())
                .map(column -> new Column(column.getKey(), type(column.getValue()), ""))
                .toList();
    }

    private static Type type(Set<String> values) {
        return Stream.of(Kind.LONG, Kind.DATE)
                .map(Type::of)
                .filter(type -> !values.isEmpty() && values.stream().allMatch(value -> spells(type, value)))
                .findFirst()
                .orElse(Type.STRING);
    }

    private static boolean spells(Type type, String value) {
        try {
            Vector cell = Parser.of(type, Conventions.standard(ZoneOffset.UTC)).cell(value.getBytes(UTF_8));
            return cell.states[0] == Vector.VALUE
                    && Printer.of(type, ZoneOffset.UTC).text(cell.values[0]).equals(value);
        } catch (BadValue e) {
            return false;
        }
    }
}
