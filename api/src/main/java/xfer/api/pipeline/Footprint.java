package xfer.api.pipeline;

import java.util.List;

/** What tasks have to reach, and about how much they will move. Databases are given by their addresses. */
public record Footprint(List<String> databases, List<String> paths, long rows, long bytes) {
    public static final Footprint NONE = new Footprint(List.of(), List.of(), 0, 0);

    public static Footprint ofDatabase(String address, long rows) {
        return new Footprint(List.of(address), List.of(), rows, 0);
    }

    /** The footprint of tasks that use one folder, or none if the path is empty. */
    public static Footprint ofFolder(String path) {
        return new Footprint(List.of(), path.isEmpty() ? List.of() : List.of(path), 0, 0);
    }

    public static Footprint sum(List<Footprint> all) {
        return new Footprint(
                all.stream().flatMap(each -> each.databases.stream()).distinct().toList(),
                all.stream().flatMap(each -> each.paths.stream()).distinct().toList(),
                all.stream().mapToLong(Footprint::rows).sum(),
                all.stream().mapToLong(Footprint::bytes).sum());
    }

    public boolean hasDatabase() {
        return !databases.isEmpty();
    }
}
