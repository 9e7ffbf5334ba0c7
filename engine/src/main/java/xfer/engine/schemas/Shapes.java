package xfer.engine.schemas;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import xfer.api.Notes;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.database.Selected;
import xfer.api.database.Session;
import xfer.api.file.FileFormat;
import xfer.api.file.Layout;
import xfer.api.pipeline.Contents;
import xfer.engine.pipeline.Engine;
import xfer.values.text.Names;

/** Decides which columns of a relation are written as lists, JSON and UUIDs. Rows that are stored already have the last word. */
public record Shapes(Relation relation, Session session, FileFormat format, Layout layout) {
    /**
     * A projection for a sink.
     *
     * <p>Arrays are assumed to fit in lists, since checking them would read the table twice. The first that does not fit starts the
     * transfer again, and then the database is asked about all of them. It is asked at once if rows cannot be taken back.
     */
    public Projection into(Contents sink, ReadRequest request, Engine engine) throws IOException, SQLException {
        if (!sink.takesShapes() || !format.keepsShapes() || layout.sqoopTypes() || sink.holdsUnnamedRows()) {
            return Projection.of(relation, request, format, layout, session);
        }
        Map<String, Type> stored = types(sink.heldColumns().orElse(List.of()));
        boolean checks = sink.streams()
                || engine.retried(XferException.Retry.CHECKING_LISTS).isPresent();
        Notes notes = engine.notes();
        return withStoredDigits(stored, Projection.of(relation, request, format, layout, session, columns -> {
            List<Selected> shaped = shaped(columns);
            List<String> kept = names(
                    shaped,
                    column -> shaped(format.stored(column.column().type()))
                            && stored.containsKey(column.name())
                            && !shaped(requireNonNull(stored.get(column.name()))));
            List<Selected> lists = shaped.stream()
                    .filter(column -> column.column().type().packed() && !stored.containsKey(column.name()))
                    .toList();
            Set<String> misfits =
                    checks && !lists.isEmpty() ? session.misfitLists(lists, relation.selection()) : Set.of();
            if (!kept.isEmpty()) {
                notes.add(sink.name() + " has these columns as text, so they stay text: " + String.join(", ", kept)
                        + ".");
            }
            List<String> uuids = names(
                    shaped, column -> column.column().type().equals(Type.UUID) && !stored.containsKey(column.name()));
            if (!uuids.isEmpty() && layout.format().equals("parquet")) {
                notes.add(
                        "Spark does not read Parquet's UUID. For Spark, import into a new folder with --map-column-java "
                                + uuids.stream().map(name -> name + "=String").collect(joining(",")) + ".");
            }
            for (String name : names(lists, column -> misfits.contains(column.name()))) {
                notes.add("Column " + name + " of " + relation.name()
                        + " stays text, since a list cannot hold all its arrays:"
                        + " some have more dimensions, do not start at 1, or have an element such as infinity.");
            }
            return unless(name -> kept.contains(name) || misfits.contains(name), shaped, columns);
        }));
    }

    /** A projection for a comparison with stored columns, in which only those that have a shape there get one. */
    public Projection like(List<Column> stored, ReadRequest request) throws SQLException {
        List<Column> shaped =
                stored.stream().filter(column -> shaped(column.type())).toList();
        return Projection.of(
                relation,
                request,
                format,
                layout,
                session,
                columns -> shaped.isEmpty()
                        ? columns
                        : unless(
                                name -> Names.findHeader(name, shaped, Column::name)
                                        .isEmpty(),
                                shaped(columns),
                                columns));
    }

    private List<Selected> shaped(List<Selected> columns) throws SQLException {
        return session.shaped(columns, relation.selection(), relation.table().orElse(null));
    }

    private static boolean shaped(Type type) {
        return type.shape() != null;
    }

    private static List<Selected> unless(Predicate<String> staysText, List<Selected> shaped, List<Selected> plain) {
        return IntStream.range(0, plain.size())
                .mapToObj(i -> (staysText.test(plain.get(i).name()) ? plain : shaped).get(i))
                .toList();
    }

    private static List<String> names(List<Selected> columns, Predicate<Selected> test) {
        return columns.stream().filter(test).map(Selected::name).toList();
    }

    private static Map<String, Type> types(List<Column> columns) {
        return columns.stream().collect(toMap(Column::name, Column::type, (first, second) -> first));
    }

    /** A decimal that declares no digits keeps those that it was given when the rows were first stored. */
    private Projection withStoredDigits(Map<String, Type> stored, Projection projection) {
        Type bare = Type.of(Kind.DECIMAL);
        List<Column> written = new ArrayList<>(projection.written());
        for (int i = 0; i < written.size(); i++) {
            Column column = written.get(i);
            Type old = stored.getOrDefault(column.name(), Type.STRING);
            if (old.kind() == Kind.DECIMAL
                    && old.precision() > 0
                    && column.type().equals(format.stored(bare))
                    && projection.selected().get(i).column().type().equals(bare)) {
                written.set(i, column.as(old));
            }
        }
        return new Projection(projection.selected(), written);
    }
}
