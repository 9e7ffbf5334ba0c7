package xfer.engine.schemas;

import static java.util.stream.Collectors.toSet;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.database.Session;
import xfer.api.database.Table;

/** The tables of a schema, such that each row is in one of them. */
record AllTables(Session session, @Nullable String schema, Run run) {
    /** A partition's rows come with its parent's. A child is a table of its own, whose rows its parent then leaves out. */
    List<Relation> of(ReadRequest.Many wanted) throws SQLException {
        List<String> all =
                wanted.views() ? session.tables(schema) : session.definitions().tables(schema);
        List<String> included = wanted.filter().included(all);
        Map<String, List<Session.Descendant>> families = session.descendants(schema);
        Set<String> partitions = included.stream()
                .flatMap(name -> families.getOrDefault(name, List.of()).stream())
                .filter(member -> member.partition() && member.sameSchema())
                .map(Session.Descendant::name)
                .collect(toSet());
        Set<String> excluded = wanted.filter()
                .excluded(all, name -> included.contains(name) && !partitions.contains(name), run.notes());
        List<String> names = included.stream()
                .filter(name -> !excluded.contains(name) && !partitions.contains(name))
                .toList();
        if (!partitions.isEmpty() && wanted.views()) {
            run.notes()
                    .add(
                            "Partitions get no folders of their own: their rows are in their parents', or are excluded with them.");
        }
        List<Relation> inputs = new ArrayList<>();
        Iterator<Table> tables = session.named(schema, names).iterator();
        for (String name : names) {
            Relation relation = Relation.of(name, tables.next());
            List<Session.Descendant> family = families.getOrDefault(name, List.of());
            requireWhole(name, family, excluded, families.keySet());
            boolean childrenListed = family.stream().anyMatch(member -> !member.partition() && member.sameSchema());
            family.stream()
                    .filter(member -> childrenListed && !member.sameSchema())
                    .forEach(member -> run.notes()
                            .add(member.name() + " inherits from " + name
                                    + ", but is no table of this schema, so its rows were left out."));
            inputs.add(childrenListed ? relation.ownRows(session) : relation);
        }
        return inputs;
    }

    /**
     * Fails if only some of a table's partitions are excluded, since its rows come through the parent. Excluding all of them is
     * harmless.
     */
    private static void requireWhole(
            String parent, List<Session.Descendant> family, Set<String> excluded, Set<String> parents) {
        List<String> leaves = family.stream()
                .filter(Session.Descendant::partition)
                .map(Session.Descendant::name)
                .filter(name -> !parents.contains(name))
                .toList();
        Optional<String> left = family.stream()
                .filter(Session.Descendant::partition)
                .map(Session.Descendant::name)
                .filter(excluded::contains)
                .findFirst();
        if (left.isPresent() && (leaves.size() == 1 || !excluded.containsAll(leaves))) {
            throw XferException.failed("--exclude-tables names " + left.get() + ", whose rows would still come with "
                    + parent + ", of which it is a partition. Exclude " + parent
                    + " instead, and import the rest of that with --table and --where.");
        }
    }
}
