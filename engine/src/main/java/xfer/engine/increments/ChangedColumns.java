package xfer.engine.increments;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import xfer.api.data.Column;
import xfer.api.data.Type;
import xfer.api.pipeline.Contents;
import xfer.api.pipeline.WritePlan;
import xfer.values.Cast;

/**
 * The columns whose cells no longer hash as those of the target's rows did.
 *
 * @param dropped those that the source no longer has
 * @param retyped those whose values are held in another way now
 */
record ChangedColumns(Set<String> dropped, Set<String> retyped) {
    static ChangedColumns of(Contents target, WritePlan plan) throws IOException {
        Set<String> dropped = new HashSet<>();
        Set<String> retyped = new HashSet<>();
        Map<String, Type> old = new HashMap<>();
        target.heldColumns().orElse(List.of()).forEach(column -> old.put(column.name(), column.type()));
        for (int i = 0; i < plan.columns().size(); i++) {
            Column now = plan.columns().get(i);
            Type before = old.get(now.name());
            if (before != null && plan.picks().get(i) < 0) {
                dropped.add(now.name());
            } else if (before != null
                    && !before.toString().equals(now.type().toString())
                    && !Cast.holds(now.type(), before)) {
                retyped.add(now.name());
            }
        }
        return new ChangedColumns(dropped, retyped);
    }

    boolean affect(List<String> hashed) {
        return hashed.stream().anyMatch(name -> dropped.contains(name) || retyped.contains(name));
    }

    List<String> present(List<String> names) {
        return names.stream().filter(name -> !dropped.contains(name)).toList();
    }
}
