package xfer.api.database;

import java.math.BigInteger;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import xfer.api.schema.Blueprint;
import xfer.api.schema.TableDefinition;

/** What a source's catalog says of its tables, so that they can be made elsewhere. */
public interface Definitions {
    /**
     * The tables that are wanted in another database of the same product.
     *
     * @param tables those to be made
     * @param names the new name of every table that is copied, made or not, by its present one
     * @param parents those of the present names that foreign keys may refer to
     * @param types the user's own, by table and column
     * @param wholeSchema whether the schema's types and sequences come too where no table uses them
     */
    record Replica(
            List<Table> tables,
            Map<String, String> names,
            Set<String> parents,
            Map<String, Map<String, String>> types,
            boolean wholeSchema) {
        public String name(String present) {
            return names.getOrDefault(present, present);
        }
    }

    /** The names of a schema's tables, without its views and whatever else holds no rows of its own. */
    List<String> tables(@Nullable String schema) throws SQLException;

    /** Phrases such as "trigger audit on orders", for what no copy carries: of these tables and, if asked, of their whole schema. */
    List<String> otherObjects(List<Table> tables, boolean wholeSchema) throws SQLException;

    /** The schema's sequences that count for no column. Only a {@link #replica} has them. */
    default List<String> looseSequences(String schema) throws SQLException {
        return List.of();
    }

    /** What each of the schema's sequences hands out next, as far as this user may know. */
    default Map<String, BigInteger> sequences(String schema) throws SQLException {
        return Map.of();
    }

    /** A definition for each table, in order. The tables are of one schema. What a definition cannot say is omitted. */
    List<TableDefinition> portable(List<Table> tables, Consumer<String> omitted) throws SQLException;

    /** The same, where it does not matter what is left out. */
    default List<TableDefinition> portable(List<Table> tables) throws SQLException {
        return portable(tables, ignored -> {});
    }

    /** Statements that make the tables exactly as they are. Empty if the request needs the {@link #portable} way. */
    default Optional<Blueprint> replica(Replica wanted, Site site) throws SQLException {
        return Optional.empty();
    }
}
