package xfer.engine.load;

import static java.util.stream.Collectors.toSet;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Kind;
import xfer.api.database.Definitions;
import xfer.api.database.Selection;
import xfer.api.database.Session;
import xfer.api.database.Site;
import xfer.api.database.Table;
import xfer.api.file.Mark;
import xfer.api.schema.Alteration;
import xfer.api.schema.ColumnDefinition;
import xfer.api.schema.DataType;
import xfer.api.schema.TableDefinition;
import xfer.engine.read.TableSource;
import xfer.engine.schemas.Mapping;
import xfer.values.WiderTypes;
import xfer.values.sql.DataTypes;
import xfer.values.sql.Sql;
import xfer.values.text.Lists;
import xfer.values.text.Names;

/**
 * A source's columns at its last increment and now, and what its table has to do to follow them.
 *
 * @param before the same as now, if the table is new or has no mark
 */
record TableEvolution(TableSource source, List<SourceColumn> before, List<SourceColumn> now) {
    private static Optional<SourceColumn> find(String name, List<SourceColumn> columns) {
        return columns.stream().filter(column -> column.name().equals(name)).findFirst();
    }

    /** The present columns that were there before, and that pass the test together with their older selves. */
    private List<String> changed(BiPredicate<SourceColumn, SourceColumn> test) {
        return now.stream()
                .filter(column -> find(column.name(), before)
                        .filter(old -> test.test(column, old))
                        .isPresent())
                .map(SourceColumn::name)
                .toList();
    }

    private static List<String> without(List<SourceColumn> columns, List<SourceColumn> others) {
        return columns.stream()
                .map(SourceColumn::name)
                .filter(name -> find(name, others).isEmpty())
                .toList();
    }

    boolean unchanged() {
        return before.equals(now);
    }

    ColumnChanges changes() {
        return new ColumnChanges(
                without(now, before),
                without(before, now),
                changed((column, old) -> !column.hasTypeOf(old) && column.keepsValuesOf(old)),
                changed((column, old) -> !column.hasTypeOf(old) && !column.keepsValuesOf(old)));
    }

    /** The columns whose values in the older rows have to be read. */
    List<String> stale() {
        return Lists.concat(changes().added(), changes().retyped());
    }

    /** The added columns that a table with no key has no values in. If one has any, the user is taken to have filled it. */
    List<String> unfilled(Session target, Table table) throws SQLException {
        if (!changes().retyped().isEmpty()) {
            throw needsFullLoad(
                    changes().retyped().get(0), table, "its older values may differ, in rows that have no key");
        }
        List<String> unfilled = new ArrayList<>();
        for (String name : changes().added()) {
            Optional<String> column = column(name, table);
            if (column.isEmpty()
                    || !Sql.hasRows(
                            target, Selection.of(table.rows()).and(target.quote(column.get()) + " IS NOT NULL"))) {
                unfilled.add(name);
            }
        }
        return unfilled;
    }

    /** The mark without the evidence that the changes have spoilt. */
    Mark usable(Mark mark, Table table, boolean merges) {
        List<String> spoilt = changed((column, old) -> !column.hashesLike(old)).stream()
                .flatMap(name -> Stream.concat(Stream.of(name), column(name, table).stream()))
                .toList();
        Mark.Window window = mark.window();
        if (!merges && window != null && !window.seen().isEmpty() && !Collections.disjoint(window.columns(), spoilt)) {
            throw needsFullLoad(spoilt.get(0), table, "its newest rows cannot be told from those that were copied");
        }
        return mark.witness() == null || Collections.disjoint(mark.witness().columns(), spoilt)
                ? mark
                : mark.withoutWitness();
    }

    XferException needsFullLoad(String column, Table table, String consequence) {
        return XferException.failed("Column " + column + " of " + source.name() + " has changed, so that " + consequence
                + ". Drop table " + table.name() + " in the target, and the next run copies it whole.");
    }

    /** The table's column for one of the source's. */
    static Optional<String> column(String name, Table table) {
        return Names.findHeader(name, table.columns());
    }

    /** The table's names for these columns. One that it lacks keeps its name. */
    static List<String> columns(List<String> names, Table table) {
        return names.stream().map(name -> column(name, table).orElse(name)).toList();
    }

    /** What the table lacks. That is nothing, if the user or a run that failed has made the changes already. */
    Alteration alteration(Table table, Mapping mapping, Site site) throws SQLException {
        TableDefinition present =
                site.session().definitions().portable(List.of(table)).get(0);
        List<String> names = now.stream().map(SourceColumn::name).toList();
        Map<String, String> types = mapping.own(source.relation().ownName(), names);
        UnaryOperator<String> naming = name -> column(name, table).orElse(mapping.name(name));
        TableDefinition wanted = definition();
        ColumnChanges changes = changes();
        Map<String, Set<Alteration.Step>> steps = new LinkedHashMap<>();
        BiConsumer<String, Alteration.Step> add = (name, step) -> steps.computeIfAbsent(
                        naming.apply(name), first -> EnumSet.noneOf(Alteration.Step.class))
                .add(step);
        for (SourceColumn column :
                now.stream().filter(each -> !before.contains(each)).toList()) {
            String name = column.name();
            ColumnDefinition own = wanted.column(name);
            Optional<ColumnDefinition> old = column(name, table).map(present::column);
            if (old.isEmpty()) {
                add.accept(name, Alteration.Step.ADD);
                if (own.notNull()
                        || !own.fill().equals(ColumnDefinition.Fill.NONE)
                        || own.type().is(DataType.Name.ENUM)) {
                    site.omitted()
                            .accept("the default and the constraints of new column " + name + " of " + source.name());
                }
                continue;
            }
            if (!types.containsKey(name) && WiderTypes.widens(own, old.get())) {
                add.accept(name, Alteration.Step.WIDEN);
            } else if (changes.retyped().contains(name)
                    && !types.containsKey(name)
                    && !takes(old.get().type(), own.type())) {
                throw needsFullLoad(name, table, "its values may not keep their meaning in the old type");
            }
            if (old.get().notNull()
                    && !column.required()
                    && find(name, before).filter(SourceColumn::required).isPresent()
                    && !table.primaryKey().contains(old.get().name())) {
                add.accept(name, Alteration.Step.ALLOW_NULL);
            }
        }
        Set<String> filled = names.stream().map(naming).collect(toSet());
        for (String name : changes.dropped()) {
            ColumnDefinition old = column(name, table)
                    .filter(own -> !filled.contains(own))
                    .map(present::column)
                    .orElse(null);
            if (old != null && table.primaryKey().contains(old.name())) {
                throw needsFullLoad(name, table, "its rows have lost their key");
            }
            // New rows get NULL, and no value that the source never had.
            if (old != null && old.fill() instanceof ColumnDefinition.Default) {
                if (old.notNull()) {
                    add.accept(name, Alteration.Step.ALLOW_NULL);
                }
                if (!old.fill().equals(ColumnDefinition.Fill.NONE)) {
                    add.accept(name, Alteration.Step.DROP_DEFAULT);
                }
            }
        }
        return new Alteration(
                table.name(),
                TableDefinition.of(
                        table.name(),
                        names.stream()
                                .map(name -> plain(wanted.column(name), types.get(name))
                                        .renamed(naming))
                                .toList(),
                        filled.containsAll(table.primaryKey()) ? table.primaryKey() : List.of()),
                steps);
    }

    /** Whether each value either arrives unchanged or fails the run. The text "007" would arrive in a column of numbers, but changed. */
    private static boolean takes(DataType column, DataType values) {
        return column.is(DataType.Name.VARCHAR)
                || (column.kind() == values.kind()
                        && (column.kind() != Kind.STRING || column.is(values.name(), DataType.Name.CHAR)))
                || Stream.of(column, values).allMatch(type -> type.integer() || type.is(DataType.Name.DECIMAL));
    }

    /** An enum would need a type or a check of its own. */
    private static ColumnDefinition plain(ColumnDefinition column, @Nullable String usersType) {
        DataType type = column.type().is(DataType.Name.ENUM) ? DataType.TEXT : column.type();
        return column.as(type, usersType == null ? column.declared() : ColumnDefinition.Declared.byUser(usersType));
    }

    private TableDefinition definition() throws SQLException {
        Optional<Table> table = source.relation().table().filter(own -> !own.view());
        if (table.isPresent()) {
            Definitions catalog = source.database().session().definitions();
            return catalog.portable(List.of(table.get())).get(0);
        }
        List<ColumnDefinition> columns = source.declared().written().stream()
                .map(column -> ColumnDefinition.of(column.name(), DataTypes.of(column)))
                .toList();
        return TableDefinition.of(source.name(), columns, List.of());
    }
}
