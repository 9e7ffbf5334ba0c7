package xfer.engine.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoadOrderTest {
    /** In random graphs, two tables share a group exactly if each leads to the other, and no parent comes after its child. */
    @Test
    void parentsComeFirstAndCyclesStayTogether() {
        Random random = new Random(14);
        for (int round = 0; round < 300; round++) {
            int count = 1 + random.nextInt(12);
            Map<String, List<String>> parents = new LinkedHashMap<>();
            IntStream.range(0, count)
                    .forEach(i -> parents.put(
                            "t" + i,
                            random.ints(random.nextInt(3), 0, count)
                                    .mapToObj(parent -> "t" + parent)
                                    .toList()));
            List<List<String>> groups = LoadOrder.of(parents);
            Map<String, Integer> places = new HashMap<>();
            groups.forEach(group -> group.forEach(table ->
                    assertThat(places.put(table, groups.indexOf(group))).isNull()));
            for (String table : parents.keySet()) {
                for (String ancestor : ancestors(table, parents, new HashSet<>())) {
                    assertThat(Integer.compare(places.get(ancestor), places.get(table)))
                            .as(parents.toString())
                            .isEqualTo(
                                    ancestors(ancestor, parents, new HashSet<>())
                                                    .contains(table)
                                            ? 0
                                            : -1);
                }
            }
        }
    }

    private static Set<String> ancestors(String table, Map<String, List<String>> parents, Set<String> found) {
        if (found.add(table)) {
            parents.get(table).forEach(parent -> ancestors(parent, parents, found));
        }
        return found;
    }
}
