package xfer.engine.schemas;

import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.RowSource;
import xfer.api.data.Type;
import xfer.api.database.Selected;
import xfer.api.database.Selection;
import xfer.api.database.Session;
import xfer.api.file.FileFormat;
import xfer.api.file.Layout;
import xfer.values.BatchCast;
import xfer.values.text.Names;

/** The columns of an input: how each is selected, and the type in which it is written. */
public record Projection(List<Selected> selected, List<Column> written) {
    /** A NULL that every database takes for text. */
    public static final String NULL = "NULLIF('a', 'a')";

    /** Picks the columns that become lists, JSON or UUIDs, and gives them those types. */
    @FunctionalInterface
    public interface Shaping {
        Shaping NONE = columns -> columns;

        List<Selected> apply(List<Selected> columns) throws SQLException;
    }

    /** A projection into the types that the layout stores, with arrays, JSON and UUIDs as plain text. */
    public static Projection of(
            Relation relation, ReadRequest request, FileFormat format, Layout layout, Session session)
            throws SQLException {
        return of(relation, request, format, layout, session, Shaping.NONE);
    }

    /** Columns that the user has mapped are not offered for shaping. */
    static Projection of(
            Relation relation, ReadRequest request, FileFormat format, Layout layout, Session session, Shaping shaping)
            throws SQLException {
        return of(
                relation,
                request,
                format.typed() ? Selected::asDeclared : column -> column,
                type -> format.stored(
                        format.typed()
                                        && layout.sqoopTypes()
                                        && !(type.kind() == Kind.DECIMAL
                                                && request.typing().keepDecimals())
                                ? format.sqoopType(type)
                                : type),
                shaping,
                session);
    }

    /** A projection into the types that the database declares, of values that are read as they are stored. */
    public static Projection declared(Relation relation, ReadRequest request, Session session) throws SQLException {
        List<Selected> stored = of(relation, request, column -> column, type -> type, Shaping.NONE, session)
                .selected();
        return new Projection(
                stored,
                stored.stream().map(column -> column.asDeclared().column()).toList());
    }

    /** The same columns, in the types in which they are read. */
    public Projection asRead() {
        return new Projection(selected, read());
    }

    private static Projection of(
            Relation relation,
            ReadRequest request,
            UnaryOperator<Selected> reading,
            UnaryOperator<Type> storing,
            Shaping shaping,
            Session session)
            throws SQLException {
        List<String> wanted = relation.invisible(request).isEmpty() ? request.columns() : relation.columnNames(session);
        List<String> known = wanted.isEmpty() ? List.of() : relation.columnNames(session);
        List<Selected> columns = relation.describe(
                wanted.stream()
                        .map(name -> Names.column("--columns", name, known))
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
            throw XferException.failed(relation.name() + " has no columns to import.");
        }
        Map<String, String> javaTypes = javaTypes(request, columns);
        Iterator<Selected> unmapped = shaping.apply(columns.stream()
                        .filter(column -> !javaTypes.containsKey(column.name()))
                        .toList())
                .iterator();
        List<Selected> selected = new ArrayList<>();
        List<Column> written = new ArrayList<>();
        for (Selected column : columns) {
            String javaType = javaTypes.get(column.name());
            Selected own = reading.apply(javaType == null ? unmapped.next() : column);
            Type type =
                    javaType != null ? mapped(javaType, column) : own.column().type();
            Selected read = javaType != null && type.kind() == Kind.STRING ? session.asText(column) : own;
            selected.add(read);
            Type element = type.element();
            written.add(read.column().as(element == null ? storing.apply(type) : Type.list(storing.apply(element))));
        }
        return new Projection(selected, written);
    }

    private static Map<String, String> javaTypes(ReadRequest request, List<Selected> columns) {

        Map<String, String> byColumn = new HashMap<>();
        request.typing().javaTypes().forEach((name, javaType) -> {
            // Sqoop knows a column by its name as a Java identifier.
            Optional<Selected> column = Names.find(name, columns, Selected::name)
                    .or(() -> Names.find(name, columns, other -> Names.javaIdentifier(other.name())));
            if (column.isPresent() || !request.all()) {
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
                                        + ". Choose String, Integer, Long, Float, Double, Boolean, BigDecimal, decimal(p,s), Date, Time or Timestamp."));
        boolean alike = type.kind() == Kind.DECIMAL
                ? own.kind() == Kind.DECIMAL && type.precision() == 0
                : type.kind() == Kind.TIMESTAMP && own.kind() == Kind.INSTANT;
        return alike ? own : type;
    }

    public Projection without(Collection<String> names) {
        List<Integer> kept = IntStream.range(0, written.size())
                .filter(i -> !names.contains(written.get(i).name()))
                .boxed()
                .toList();
        return picked(kept, kept.stream().map(written::get).toList());
    }

    /** Some of the columns by their indexes, in other types. An index of -1 gives NULL. */
    public Projection picked(List<Integer> picks, List<Column> types) {
        return new Projection(
                IntStream.range(0, picks.size())
                        .mapToObj(i -> picks.get(i) >= 0
                                ? selected.get(picks.get(i))
                                : new Selected(types.get(i).as(Type.STRING), "NULL", NULL))
                        .toList(),
                types);
    }

    /** The rows in the types in which they are written, read by one statement. */
    public RowSource rows(Session session, Selection selection, ZoneId zone) {
        return consumers -> session.read(
                selection.select(selectList()), read(), BatchCast.storing(read(), written, zone, consumers.get(0)));
    }

    public List<Column> read() {
        return Selected.columns(selected);
    }

    public String selectList() {
        return Selected.list(selected);
    }

    public boolean zoned() {
        return Stream.concat(read().stream(), written.stream()).anyMatch(column -> column.kind() == Kind.INSTANT);
    }
}
