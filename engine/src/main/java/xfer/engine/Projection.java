package xfer.engine;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import xfer.core.Names;
import xfer.core.XferException;
import xfer.core.data.Column;
import xfer.core.data.Conversion;
import xfer.core.data.Kind;
import xfer.core.data.RowSource;
import xfer.core.data.Type;
import xfer.core.db.Selected;
import xfer.core.db.Selection;
import xfer.core.db.Session;
import xfer.core.file.FileFormat;
import xfer.core.plan.Landing;

/** The columns of an input: how each is selected, and the type in which it is written. */
record Projection(List<Selected> selected, List<Column> written) {
    static Projection of(Input input, ImportRequest request, FileFormat format, boolean sqoopTypes, Session session)
            throws SQLException {
        List<String> wanted = request.source().columns().isEmpty()
                        && input.table() != null
                        && !input.table().invisible().isEmpty()
                ? input.table().columns()
                : request.source().columns();
        List<String> known = wanted.isEmpty() ? List.of() : input.columnNames(session);
        List<Selected> columns = input.describe(
                wanted.stream()
                        .map(name -> Names.column("--columns", name, known, Function.identity()))
                        .toList(),
                session);
        Set<String> seen = new HashSet<>();
        for (Selected column : columns) {
            if (!seen.add(column.name())) {
                throw XferException.failed(
                        "Two columns are named " + column.name() + ". Give each its own name with AS.");
            }
        }
        if (columns.isEmpty()) {
            throw XferException.failed(input.name() + " has no columns to import.");
        }
        Map<String, String> javaTypes = javaTypes(request, columns);
        List<Selected> selected = new ArrayList<>();
        List<Column> written = new ArrayList<>();
        for (Selected column : columns) {
            String javaType = javaTypes.get(column.name());
            Selected own = format.typed() ? column.asDeclared() : column;
            Type type =
                    javaType != null ? mapped(javaType, column) : own.column().type();
            Selected read = javaType != null && type.kind() == Kind.STRING ? session.asText(column) : own;
            selected.add(read);
            written.add(read.column()
                    .as(format.stored(
                            format.typed()
                                            && sqoopTypes
                                            && !(type.kind() == Kind.DECIMAL
                                                    && request.typing().keepDecimals())
                                    ? format.sqoopType(type)
                                    : type)));
        }
        return new Projection(selected, written);
    }

    private static Map<String, String> javaTypes(ImportRequest request, List<Selected> columns) {

        Map<String, String> byColumn = new HashMap<>();
        request.typing().javaTypes().forEach((name, javaType) -> {
            // Sqoop knows a column by its name as a Java identifier.
            Optional<Selected> column = Names.find(name, columns, Selected::name)
                    .or(() -> Names.find(name, columns, other -> Names.javaIdentifier(other.name())));
            if (column.isPresent() || !request.source().all()) {
                byColumn.put(
                        column.orElseGet(() -> Names.column("--map-column-java", name, columns, Selected::name))
                                .name(),
                        javaType);
            }
        });
        return byColumn;
    }

    private static Type mapped(String javaType, Selected column) {
        Type own = column.declared();
        Type type = JavaTypes.of(javaType.substring(javaType.lastIndexOf('.') + 1))
                .orElseThrow(
                        () -> XferException.usage(
                                "--map-column-java has no type " + javaType
                                        + ". Choose String, Integer, Long, Float, Double, Boolean, BigDecimal, Date, Time or Timestamp."));
        boolean alike = type.kind() == Kind.DECIMAL
                ? own.kind() == Kind.DECIMAL
                : type.kind() == Kind.TIMESTAMP && own.kind() == Kind.INSTANT;
        return alike ? own : type;
    }

    Projection without(Collection<String> names) {
        List<Integer> kept = IntStream.range(0, written.size())
                .filter(i -> !names.contains(written.get(i).name()))
                .boxed()
                .toList();
        return picked(kept, kept.stream().map(written::get).toList());
    }

    Projection picked(Landing.Shape shape) {
        return picked(shape.picks(), shape.written());
    }

    /** Some of the columns by their indexes, in other types. An index of -1 gives NULL. */
    Projection picked(List<Integer> picks, List<Column> types) {
        return new Projection(
                IntStream.range(0, picks.size())
                        .mapToObj(i -> picks.get(i) >= 0
                                ? selected.get(picks.get(i))
                                : new Selected(types.get(i).as(Type.STRING), "NULL", "NULLIF('a', 'a')"))
                        .toList(),
                types);
    }

    /** The rows in the types in which they are written, read by one statement. */
    RowSource rows(Session session, Selection selection, ZoneId zone) {
        return consumers -> {
            try {
                session.read(
                        selection.select(selectList()), read(), Conversion.of(read(), written, zone, consumers.get(0)));
            } catch (SQLException e) {
                throw XferException.from(e);
            }
        };
    }

    List<Column> read() {
        return selected.stream().map(Selected::column).toList();
    }

    String selectList() {
        return selected.stream().map(Selected::expression).collect(joining(", "));
    }

    boolean zoned() {
        return Stream.concat(read().stream(), written.stream()).anyMatch(column -> column.kind() == Kind.INSTANT);
    }
}
