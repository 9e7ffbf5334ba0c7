package xfer.engine.schemas;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.TableSchema;
import xfer.api.database.Definitions;
import xfer.api.database.Session;
import xfer.api.database.Site;
import xfer.api.database.Table;
import xfer.api.pipeline.Source;
import xfer.api.schema.Blueprint;
import xfer.api.schema.ColumnDefinition;
import xfer.api.schema.DataType;
import xfer.api.schema.Expression;
import xfer.api.schema.TableDefinition;
import xfer.values.sql.DataTypes;
import xfer.values.text.Names;

/** Works out the tables that a target lacks: from a source's catalog where there is one, and else from its columns alone. */
public final class Drafting {
    private final Targets targets;
    private final Mapping mapping;
    private final Site site;
    private final Set<String> omissions = new LinkedHashSet<>();

    /** For a dry run the statements have the tables' own names, and not those under which they are hidden. */
    public Drafting(Session target, Targets targets, Mapping mapping, boolean dryRun) {
        this.targets = targets;
        this.mapping = mapping;
        Set<String> existing =
                targets.existing().values().stream().map(Table::name).collect(toSet());
        this.site = new Site(
                target,
                targets.schema(),
                name -> dryRun || existing.contains(name) ? name : target.ddl().hiddenName(targets.schema(), name),
                omissions::add);
    }

    public boolean lacks(String source) {
        return targets.isNew(source);
    }

    public Site site() {
        return site;
    }

    /** For sources that are all tables. It is called inside their snapshot. Each table is read as {@code own} says for its name. */
    public Draft ofTables(Session source, List<Table> tables, ReadRequest read, Function<String, ReadRequest> own)
            throws SQLException {
        Map<String, List<String>> columns = new HashMap<>();
        tables.forEach(table -> columns.put(
                table.name(),
                own.apply(table.name()).columns().isEmpty()
                        ? table.columns()
                        : own.apply(table.name()).columns().stream()
                                .map(name -> Names.column("--columns", name, table.columns()))
                                .toList()));
        Map<String, Map<String, String>> types = mapping.types(columns);
        List<Table> fresh =
                tables.stream().filter(table -> targets.isNew(table.name())).toList();
        if (fresh.isEmpty()) {
            return Draft.NONE;
        }
        Definitions definitions = source.definitions();
        boolean whole = read.scope() instanceof ReadRequest.Many many
                && many.filter().included().isEmpty();
        Set<String> parents = columns.keySet().stream()
                .filter(name -> own.apply(name).where() == null)
                .collect(toSet());
        omissions.addAll(definitions.otherObjects(fresh, whole));
        Optional<Blueprint> replica = source.product().equals(site.session().product())
                        && !mapping.snakeCase()
                        && tables.stream()
                                .allMatch(table ->
                                        own.apply(table.name()).columns().isEmpty())
                ? definitions.replica(new Definitions.Replica(fresh, targets.names(), parents, types, whole), site)
                : Optional.empty();
        if (replica.isPresent()) {
            return new Draft(List.of(), replica.get(), List.copyOf(omissions), true);
        }
        if (whole) {
            definitions.looseSequences(fresh.get(0).schema()).forEach(name -> omissions.add("sequence " + name));
        }
        // Tables that exist are read only for the keys that new ones refer to.
        List<TableDefinition> all = new ArrayList<>(definitions.portable(fresh, site.omitted()));
        Set<String> referred = all.stream()
                .flatMap(table -> table.foreignKeys().stream())
                .map(TableDefinition.ForeignKey::parent)
                .collect(toSet());
        List<Table> old = tables.stream()
                .filter(table -> !targets.isNew(table.name()) && referred.contains(table.name()))
                .toList();
        if (!old.isEmpty()) {
            definitions.portable(old).forEach(table -> all.add(table.withForeignKeys(List.of())));
        }
        return draft(
                all.stream()
                        .map(table -> new Remodelling(table, site.omitted())
                                .keeping(requireNonNull(columns.get(table.name()))))
                        .toList(),
                types,
                parents);
    }

    /** For sources that know only their columns and their primary key. The columns by which an update finds its rows get a key too. */
    public Draft ofColumns(Map<String, TableSchema> sources, List<String> listed, List<String> updateKeys)
            throws SQLException {
        List<TableDefinition> tables = new ArrayList<>();
        sources.forEach((source, schema) -> {
            List<Column> columns = listed.isEmpty() ? schema.columns() : named("--columns", listed, schema.columns());
            List<String> names = schema.with(columns).names();
            List<String> primary = names.containsAll(schema.primaryKey()) ? schema.primaryKey() : List.of();
            boolean keyless = sources.size() > 1
                    && updateKeys.stream()
                            .anyMatch(key -> Names.find(key, names).isEmpty());
            List<String> updating = keyless
                    ? List.of()
                    : schema.with(named("--update-key", updateKeys, columns)).names();
            List<String> key = primary.isEmpty() ? updating : primary;
            List<TableDefinition.Index.Part> parts = updating.stream()
                    .map(name -> new TableDefinition.Index.Part(
                            new Expression.Reference(name, Expression.Sort.OTHER), false))
                    .toList();
            tables.add(new TableDefinition(
                    source,
                    columns.stream()
                            .map(column -> ColumnDefinition.of(column.name(), typeOf(column)))
                            .toList(),
                    key,
                    parts.isEmpty() || updating.containsAll(key)
                            ? List.of()
                            : List.of(new TableDefinition.Index("", true, parts, null)),
                    List.of(),
                    List.of(),
                    ""));
        });
        return tables.isEmpty()
                ? Draft.NONE
                : draft(
                        tables,
                        mapping.types(tables.stream().collect(toMap(TableDefinition::name, TableDefinition::names))),
                        Set.of());
    }

    /** A column that was inferred from its values says in its SQL type if it has instants before 1970 or after 2037. */
    private static DataType typeOf(Column column) {
        return column.sqlType().equals(DataType.Name.DISTANT_INSTANT.name())
                ? DataType.of(DataType.Name.DISTANT_INSTANT)
                : DataTypes.of(column);
    }

    private static List<Column> named(String flag, List<String> names, List<Column> columns) {
        return names.stream()
                .map(name -> Names.column(flag, name, columns, Column::name))
                .toList();
    }

    private Draft draft(List<TableDefinition> tables, Map<String, Map<String, String>> types, Set<String> parents)
            throws SQLException {
        List<TableDefinition> typed = tables.stream()
                .map(table ->
                        new Remodelling(table, site.omitted()).overriding(types.getOrDefault(table.name(), Map.of())))
                .toList();
        Blueprint blueprint = site.session()
                .ddl()
                .draft(
                        References.fitted(typed, parents, site.omitted()).stream()
                                .filter(table -> targets.isNew(table.name()))
                                .map(table ->
                                        new Remodelling(table, site.omitted()).renamed(targets::name, mapping::name))
                                .toList(),
                        site);
        return new Draft(List.of(), blueprint, List.copyOf(omissions), false);
    }

    /** The schema of a source that is to get a table. */
    public static TableSchema required(Source source) throws IOException, SQLException {
        return source.schema()
                .orElseThrow(() -> XferException.failed("A new table needs column types, but " + source.name()
                        + " names none. Create the table first."));
    }
}
