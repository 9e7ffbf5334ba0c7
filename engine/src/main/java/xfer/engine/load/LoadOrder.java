package xfer.engine.load;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import xfer.api.database.Session;
import xfer.api.database.Table;

/** Sorts tables by their foreign keys, with Tarjan's search for the cycles. */
public final class LoadOrder {
    private final Map<String, List<String>> parents;
    private final Map<String, Integer> lowest = new HashMap<>();
    private final List<String> open = new ArrayList<>();
    private final List<List<String>> groups = new ArrayList<>();

    private LoadOrder(Map<String, List<String>> parents) {
        this.parents = parents;
    }

    /** The keys of the map, parents first. Tables that refer to each other share a group, and any other has its own. */
    public static List<List<String>> of(Session session, Map<String, Table> tables) throws SQLException {
        Map<String, String> keys = new HashMap<>();
        tables.forEach((key, table) -> keys.put(table.name(), key));
        Map<String, List<String>> parents = new LinkedHashMap<>();
        for (Map.Entry<String, Table> table : tables.entrySet()) {
            parents.put(
                    table.getKey(),
                    tables.size() == 1
                            ? List.of()
                            : session.catalog().parents(table.getValue()).stream()
                                    .flatMap(name -> Stream.ofNullable(keys.get(name)))
                                    .toList());
        }
        return of(parents);
    }

    static List<List<String>> of(Map<String, List<String>> parents) {
        LoadOrder order = new LoadOrder(parents);
        parents.keySet().forEach(order::visit);
        return order.groups;
    }

    /** Returns the lowest place among the open tables that this one leads to. */
    private int visit(String table) {
        Integer known = lowest.get(table);
        if (known != null) {
            return known;
        }
        int place = open.size();
        int reached = place;
        open.add(table);
        lowest.put(table, place);
        for (String parent : parents.getOrDefault(table, List.of())) {
            reached = Math.min(reached, visit(parent));
        }
        if (reached < place) {
            lowest.put(table, reached);
            return reached;
        }
        List<String> group = open.subList(place, open.size());
        group.forEach(member -> lowest.put(member, Integer.MAX_VALUE));
        groups.add(List.copyOf(group));
        group.clear();
        return Integer.MAX_VALUE;
    }
}
