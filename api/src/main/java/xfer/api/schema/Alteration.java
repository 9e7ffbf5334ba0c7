package xfer.api.schema;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Changes to a table that exists. None of them loses a value.
 *
 * @param wanted the table as it would be made now, under its own names
 * @param steps by column
 */
public record Alteration(String table, TableDefinition wanted, Map<String, Set<Step>> steps) {
    /** What is done to a column. */
    public enum Step {
        /** It is added, with NULL in every row. */
        ADD,

        /** It gets the wanted type. */
        WIDEN,

        ALLOW_NULL,
        DROP_DEFAULT
    }

    public List<String> columns(Step step) {
        return steps.keySet().stream().filter(column -> has(column, step)).toList();
    }

    public boolean has(String column, Step step) {
        return steps.getOrDefault(column, Set.of()).contains(step);
    }
}
