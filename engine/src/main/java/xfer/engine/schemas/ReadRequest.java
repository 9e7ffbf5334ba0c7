package xfer.engine.schemas;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import xfer.api.Tagged;

/** The tables and the columns that the user asked to read. */
public record ReadRequest(
        @Nullable String schema,
        Scope scope,
        List<String> columns,
        @Nullable String where,
        Typing typing) {
    /** Which relations. */
    public sealed interface Scope extends Tagged {}

    public record OneTable(String name) implements Scope {}

    public record Query(String sql) implements Scope {}

    /** Several tables of the schema. If views count, they do so wherever list-tables shows them, as in Sqoop. */
    public record Many(TableFilter filter, boolean views) implements Scope {}

    /**
     * What the user said about types.
     *
     * @param javaTypes column names and the Java types that they are to have
     * @param keepDecimals whether decimals stay decimals among Sqoop's types
     */
    public record Typing(Map<String, String> javaTypes, boolean keepDecimals) {
        public static final Typing USUAL = new Typing(Map.of(), false);
    }

    public boolean all() {
        return scope instanceof Many;
    }

    /** Whether it, or the query that bounds its splits, has SQL that the user wrote. */
    public boolean hasUsersSql(@Nullable String boundaryQuery) {
        return scope instanceof Query || where != null || boundaryQuery != null;
    }

    /** This request for a single table. Unlike one for many, it fails if it names a column that does not exist. */
    public ReadRequest of(String table) {
        return new ReadRequest(schema, new OneTable(table), columns, where, typing);
    }

    public ReadRequest reading(List<String> others, Map<String, String> javaTypes) {
        return new ReadRequest(schema, scope, others, where, new Typing(javaTypes, false));
    }
}
