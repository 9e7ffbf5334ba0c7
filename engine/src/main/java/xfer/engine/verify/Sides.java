package xfer.engine.verify;

import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.database.Selected;
import xfer.api.database.Session;
import xfer.api.file.FileFormat;
import xfer.api.file.FolderChecks;
import xfer.api.file.Layout;
import xfer.api.file.Manifest;
import xfer.api.file.ReadOptions;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.FileScan;
import xfer.api.pipeline.FileSource;
import xfer.api.pipeline.Scan;
import xfer.engine.read.TableSource;
import xfer.engine.schemas.Projection;
import xfer.engine.schemas.ReadRequest;
import xfer.engine.schemas.Relation;
import xfer.engine.schemas.Shapes;
import xfer.values.text.JdbcUrls;
import xfer.values.text.Names;

/**
 * A table and what it is compared with, in the same columns. A folder's types are those of both.
 *
 * @param meanings in which the columns of two databases are compared
 */
public record Sides(Scan table, Scan other, Layout layout, List<Meaning> meanings) {
    /** A table and its copy in another database. Each column is compared with the one of its name. */
    public static Sides of(TableSource source, TableSource copy, boolean sameProduct) throws SQLException {
        List<Selected> theirs = copy.declared().selected();
        List<Selected> left = new ArrayList<>();
        List<Selected> right = new ArrayList<>();
        for (Selected own : source.declared().selected()) {
            Selected other = Names.findHeader(own.name(), theirs, Selected::name)
                    .orElseThrow(() -> XferException.failed("Table " + copy.name() + " of the target has no column for "
                            + own.name() + ". Leave it out with --columns."));
            boolean alike =
                    sameProduct && own.column().sqlType().equals(other.column().sqlType());
            left.add(source.readFor(own, other.column(), alike));
            right.add(copy.readFor(other, own.column(), alike));
        }
        return byMeaning(asRead(source, left), asRead(copy, right));
    }

    private static Scan asRead(TableSource source, List<Selected> columns) {
        return source.scan(new Projection(columns, List.of()).asRead(), ZoneOffset.UTC);
    }

    private static Sides byMeaning(Scan table, Scan other) {
        List<Column> own = table.schema().columns();
        return new Sides(
                table,
                other,
                Layout.table(ZoneOffset.UTC),
                IntStream.range(0, own.size())
                        .mapToObj(i ->
                                Meaning.of(own.get(i), other.schema().columns().get(i)))
                        .toList());
    }

    /** The columns of one side as its scan gives them. They have the table's names, so that both sides spell a row's key alike. */
    List<Column> columns(Scan side) {
        List<Column> own = table.schema().columns();
        return meanings.isEmpty()
                ? own
                : IntStream.range(0, own.size())
                        .mapToObj(i ->
                                own.get(i).as(side.schema().columns().get(i).type()))
                        .toList();
    }

    /** Describes both sides. The layout from the flags is used only for files that do not describe themselves. */
    public static Sides of(TableSource source, FileSource files, Layout asked, Context context)
            throws IOException, SQLException {
        ReadRequest request = source.request();
        Session session = source.database().session();
        Optional<List<Column>> own = files.ownColumns();
        Layout stored = layout(files, asked, context.checks());
        List<String> dropped = files.manifest().map(Manifest::droppedColumns).orElse(List.of());
        List<Integer> compared = compared(own.orElse(List.of()), request, dropped);
        // A folder that came from another kind of database has that one's types and spellings.
        String kind = JdbcUrls.scheme(source.origin());
        if (own.isPresent()
                && files.origin().startsWith("jdbc:")
                && !files.origin().startsWith(kind)
                && !stored.sqoopTypes()) {
            List<String> names = names(source, own.get(), compared, context);
            return byMeaning(
                    asRead(
                            source,
                            Projection.declared(source.relation(), request.reading(names, Map.of()), session)
                                    .selected()),
                    files.scan(own.get(), ReadOptions.of(asked.in(stored.zoneId()), context.checks()), stored.zoneId())
                            .keeping(compared));
        }
        FileFormat format = context.format(stored);
        // Files with no columns of their own are Sqoop's, which never have invisible ones.
        Projection projection = own.isEmpty()
                ? Projection.of(source.relation(), request, format, stored.withSqoopTypes(false), session)
                        .without(source.relation().invisible(request))
                : matched(source, own.get(), compared, stored, context);
        Layout layout = files.recordedLayout().isPresent() || stored.sqoopTypes() ? stored : stored.in(session.zone());
        ReadOptions options = ReadOptions.of(asked.in(layout.zoneId()), context.checks());
        FileScan scan = files.scan(own.orElse(projection.written()), options, layout.zoneId());
        return new Sides(
                source.scan(projection, layout.zoneId()),
                own.isEmpty() ? scan : scan.keeping(compared),
                layout,
                files.origin().startsWith("jdbc:") ? List.of() : Meaning.ofForeign(projection.written()));
    }

    private static Layout layout(FileSource files, Layout asked, FolderChecks checks) throws IOException {
        Optional<List<Column>> own = files.ownColumns();
        if (files.recordedLayout().isPresent() || own.isEmpty()) {
            return files.recordedLayout().orElse(asked);
        }
        return files
                .scan(own.get(), ReadOptions.of(asked.withSqoopTypes(true), checks), ZoneId.systemDefault())
                .layouts()
                .stream()
                .findFirst()
                .orElse(asked);
    }

    /** The indexes of the folder's columns that the user named, or of all that the source still has. */
    private static List<Integer> compared(List<Column> own, ReadRequest request, List<String> dropped) {
        return IntStream.range(0, own.size())
                .filter(i -> !dropped.contains(own.get(i).name()))
                .filter(i -> request.columns().isEmpty()
                        || Names.findHeader(own.get(i).name(), request.columns(), Names::unquoted)
                                .isPresent())
                .boxed()
                .toList();
    }

    /** The source's names for the folder's columns that are compared. */
    private static List<String> names(TableSource source, List<Column> stored, List<Integer> compared, Context context)
            throws SQLException {
        Relation relation = source.relation();
        ReadRequest request = source.request();
        List<Column> own = compared.stream().map(stored::get).toList();
        List<String> all = relation.columnNames(source.database().session());
        for (String name : request.columns()) {
            if (Names.findHeader(name, own, Column::name).isEmpty()) {
                Names.column("--columns", name, stored, Column::name);
            }
        }
        List<String> names = own.stream()
                .map(column -> Names.findHeader(column.name(), all)
                        .orElseThrow(() -> XferException.failed("The folder has the column " + column.name()
                                + ", which " + relation.name() + " does not.")))
                .toList();
        List<String> absent = (request.columns().isEmpty() ? all : request.columns())
                .stream().filter(name -> Names.find(name, names).isEmpty()).toList();
        if (!absent.isEmpty()) {
            context.notes()
                    .add("Not compared, since the folder does not have them: " + String.join(", ", absent) + ".");
        }
        return names;
    }

    /** The source's columns in the folder's order and types, as an import into it would write them. */
    private static Projection matched(
            TableSource source, List<Column> stored, List<Integer> compared, Layout layout, Context context)
            throws SQLException {
        Session session = source.database().session();
        Relation relation = source.relation();
        ReadRequest request = source.request();
        FileFormat format = context.format(layout);
        List<Column> own = compared.stream().map(stored::get).toList();
        List<String> names = names(source, stored, compared, context);
        List<Column> natural = Projection.of(relation, request.reading(names, Map.of()), format, layout, session)
                .written();
        Map<String, String> asText = IntStream.range(0, names.size())
                .filter(i -> own.get(i).kind() == Kind.STRING && natural.get(i).kind() != Kind.STRING)
                .boxed()
                .collect(toMap(names::get, i -> "String"));
        return new Projection(
                new Shapes(relation, session, format, layout)
                        .like(own, request.reading(names, asText))
                        .selected(),
                IntStream.range(0, names.size())
                        .mapToObj(i -> natural.get(i).as(own.get(i).type()))
                        .toList());
    }
}
