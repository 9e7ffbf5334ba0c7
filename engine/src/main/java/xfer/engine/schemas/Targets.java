package xfer.engine.schemas;

import static java.util.stream.Collectors.toSet;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.database.Session;
import xfer.api.database.Table;
import xfer.values.sql.TableName;
import xfer.values.text.Names;

/**
 * Which table of the target stands for each source. Both maps are by the source's name.
 *
 * @param existing those that are there already
 */
public record Targets(String schema, Map<String, String> names, Map<String, Table> existing) {
    /** A table that the user named may be a view, or have its schema in its name. The others are named for their sources. */
    public static Targets of(
            Session target, @Nullable String schema, @Nullable String named, Mapping mapping, List<String> sources)
            throws SQLException {
        Map<String, String> names = new LinkedHashMap<>();
        Map<String, Table> existing = new LinkedHashMap<>();
        if (named != null) {
            Optional<Table> found = find(target, schema, named);
            TableName typed = TableName.of(schema, named);
            return new Targets(
                    found.isPresent() ? found.get().schema() : target.ddl().schema(typed.schema()),
                    Map.of(sources.get(0), found.map(Table::name).orElse(typed.name())),
                    found.map(table -> Map.of(sources.get(0), table)).orElse(Map.of()));
        }
        String home = target.ddl().schema(schema);
        Set<String> wanted = sources.stream().map(mapping::name).collect(toSet());
        Map<String, List<String>> taken = target.ddl().taken(home).stream()
                .distinct()
                .collect(Collectors.groupingBy(name -> name.toLowerCase(Locale.ROOT)));
        Map<String, String> sourceOf = new HashMap<>();
        for (String source : sources) {
            String name = mapping.name(source);
            // A table whose name differs only in case is taken for this one, unless it is another source's.
            Optional<String> alike = Names.find(name, taken.getOrDefault(name.toLowerCase(Locale.ROOT), List.of()))
                    .filter(other -> other.equals(name) || !wanted.contains(other));
            Optional<Table> found = alike.isPresent() ? find(target, home, alike.get()) : Optional.empty();
            found.ifPresent(table -> existing.put(source, table));
            names.put(source, found.map(Table::name).orElse(name));
            String rival = sourceOf.put(found.map(Table::name).orElse(name), source);
            if (rival != null) {
                throw XferException.failed("Tables " + rival + " and " + source + " would both go to "
                        + names.get(source) + ". Exclude one, and give it another name by itself.");
            }
        }
        return new Targets(home, names, existing);
    }

    private static Optional<Table> find(Session target, @Nullable String schema, String name) throws SQLException {
        try {
            return Optional.of(target.table(schema, name));
        } catch (XferException e) {
            if (e.category() != XferException.Category.NO_SUCH_TABLE) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Fails if one of the source's tables is its own target, by whatever address each was reached. */
    public void requireApart(Session source, Session target, List<Table> tables) throws SQLException {
        Optional<Table> itself = tables.stream()
                .filter(table -> !isNew(table.name())
                        && table.schema().equals(schema)
                        && table.name().equals(name(table.name())))
                .findFirst();
        if ((itself.isPresent() || !target.catalog().writesInParallel())
                && source.instance().equals(target.instance())) {
            throw XferException.usage(
                    itself.isPresent()
                            ? "That would copy " + itself.get().name()
                                    + " onto itself. Name another database, schema or table for it."
                            : "This database cannot be written while it is read. Copy within it by xfer eval and INSERT ... SELECT.");
        }
    }

    /** Waits for any other run that writes one of these tables, and keeps others out until the session's transaction ends. */
    public void lock(Session target) throws SQLException {
        target.ddl().lock(schema, List.copyOf(names.values()));
    }

    public String name(String source) {
        return names.getOrDefault(source, source);
    }

    public boolean isNew(String source) {
        return !existing.containsKey(source);
    }

    /** The names of the tables that have to be made. */
    public List<String> missing() {
        return names.keySet().stream().filter(this::isNew).map(this::name).toList();
    }
}
