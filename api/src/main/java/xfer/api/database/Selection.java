package xfer.api.database;

import java.util.List;
import java.util.stream.Stream;

/**
 * The rows to read.
 *
 * @param from what follows FROM
 * @param filters conditions that must all hold, each safe to join with AND
 */
public record Selection(String from, List<String> filters) {
    public static Selection of(String from) {
        return new Selection(from, List.of());
    }

    public Selection and(String filter) {
        return new Selection(
                from, Stream.concat(filters.stream(), Stream.of(filter)).toList());
    }

    public String select(String columns) {
        return "SELECT " + columns + " FROM " + from
                + (filters.isEmpty() ? "" : " WHERE " + String.join(" AND ", filters));
    }
}
