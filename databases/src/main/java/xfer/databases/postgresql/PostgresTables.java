package xfer.databases.postgresql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import xfer.api.database.Table;
import xfer.api.schema.TableDefinition;

/** What the catalog says of some tables and their partitions. Each map is by the table's id. */
record PostgresTables(
        List<Stored> all,
        Map<String, List<Attribute>> attributes,
        Map<String, List<Constraint>> constraints,
        Map<String, List<Index>> indexes) {
    /** A table follows those that it inherits from, or is a partition of. */
    private static final String TABLES = """
            WITH RECURSIVE tree(oid, root) AS (SELECT t::oid, t::oid FROM unnest(?::regclass[]) t
                UNION ALL SELECT inhrelid, root FROM tree, pg_inherits, pg_class p WHERE inhparent = tree.oid AND p.oid = inhparent AND relkind = 'p'),
              line(oid, ancestor) AS (SELECT oid, oid FROM tree UNION SELECT line.oid, inhparent FROM line, pg_inherits WHERE inhrelid = ancestor)
            SELECT c.oid, root, relname, ARRAY(SELECT inhparent::text FROM pg_inherits WHERE inhrelid = c.oid ORDER BY inhseqno),
              coalesce(pg_get_partkeydef(c.oid), ''), CASE WHEN c.oid <> root THEN pg_get_expr(relpartbound, c.oid) ELSE '' END,
              CASE WHEN relpersistence = 'u' AND relkind = 'r' THEN 'UNLOGGED ' ELSE '' END, coalesce(array_to_string(reloptions, ', '), ''),
              CASE relreplident WHEN 'f' THEN 'FULL' ELSE '' END, coalesce(obj_description(c.oid, 'pg_class'), ''),
              relkind = 'r' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid)
            FROM tree JOIN pg_class c ON c.oid = tree.oid JOIN (SELECT oid, count(*) AS depth FROM line GROUP BY oid) d ON d.oid = c.oid ORDER BY depth, c.oid""";

    private static final String ATTRIBUTES = """
            SELECT attrelid, attname, format_type(atttypid, atttypmod), atttypid::int8,
              coalesce((SELECT CASE WHEN pg_collation_is_visible(c.oid) THEN '' ELSE collnamespace::regnamespace || '.' END || quote_ident(collname)
                FROM pg_collation c WHERE c.oid = attcollation AND attcollation <> typcollation), ''),
              attnotnull, coalesce(pg_get_expr(adbin, adrelid), ''), CASE @generated WHEN 's' THEN 'STORED' WHEN 'v' THEN 'VIRTUAL' ELSE '' END,
              CASE attidentity WHEN 'a' THEN 'ALWAYS' WHEN 'd' THEN 'BY DEFAULT' ELSE '' END,
              coalesce((SELECT min(objid) FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid = attrelid AND refobjsubid = attnum
                  AND deptype = 'i' AND classid = refclassid AND attidentity <> ''),
                (SELECT min(refobjid) FROM pg_depend, pg_sequence WHERE classid = 'pg_attrdef'::regclass AND objid = d.oid AND refobjid = seqrelid))::text,
              attislocal, CASE WHEN attstorage = typstorage THEN '' WHEN attstorage = 'p' THEN 'PLAIN' WHEN attstorage = 'e' THEN 'EXTERNAL'
                WHEN attstorage = 'm' THEN 'MAIN' ELSE 'EXTENDED' END,
              coalesce(col_description(attrelid, attnum), ''), ARRAY['pg_attrdef ' || coalesce(d.oid, 0), 'pg_class ' || attrelid || '.' || attnum]
            FROM pg_attribute a JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_attrdef d ON adrelid = attrelid AND adnum = attnum
            WHERE attrelid = ANY (?::oid[]) AND attnum > 0 AND NOT attisdropped ORDER BY attrelid, attnum""";

    /** A partition has copies of its parent's foreign keys, which the server makes itself. */
    private static final String CONSTRAINTS = """
            SELECT conrelid, c.oid, conname, contype, pg_get_constraintdef(c.oid), conislocal, convalidated,
              coalesce(obj_description(c.oid, 'pg_constraint'), ''), confrelid, confrelid::regclass::text,
              (SELECT CASE WHEN relnamespace = connamespace THEN relname::text ELSE p.oid::regclass::text END FROM pg_class p WHERE p.oid = confrelid),
              ARRAY(SELECT attname::text FROM unnest(conkey) WITH ORDINALITY k(a, n), pg_attribute WHERE attrelid = conrelid AND attnum = a ORDER BY n),
              ARRAY(SELECT attname::text FROM unnest(confkey) WITH ORDINALITY k(a, n), pg_attribute WHERE attrelid = confrelid AND attnum = a ORDER BY n),
              confupdtype, confdeltype, condeferred
            FROM pg_constraint c WHERE conrelid = ANY (?::oid[]) AND (contype IN ('c', 'p', 'u', 'x') OR contype = 'f' AND conparentid = 0) ORDER BY conname""";

    private static final String INDEXES = """
            SELECT indrelid, indexrelid, i.relname, indisunique,
              substr(pg_get_indexdef(indexrelid), 1 + length(format('CREATE %sINDEX %I ON %s%s.%I ', CASE WHEN indisunique THEN 'UNIQUE ' END, i.relname,
                CASE i.relkind WHEN 'I' THEN 'ONLY ' END, t.relnamespace::regnamespace, t.relname))),
              coalesce((SELECT contype::text FROM pg_constraint WHERE conindid = indexrelid AND conrelid = indrelid AND contype IN ('p', 'u', 'x')), ''),
              ARRAY(SELECT pg_get_indexdef(indexrelid, n, false) || CASE WHEN indoption[n - 1] & 1 = 1 THEN ' DESC' ELSE '' END
                FROM generate_series(1, indnkeyatts) n ORDER BY n),
              pg_get_expr(indpred, indrelid), indisreplident, coalesce(obj_description(indexrelid, 'pg_class'), '')
            FROM pg_index JOIN pg_class i ON i.oid = indexrelid JOIN pg_class t ON t.oid = indrelid
            WHERE indrelid = ANY (?::oid[]) AND indisvalid ORDER BY i.relname""";

    /**
     * A table. What it does not have is empty.
     *
     * @param root the table that was asked for, of which this may be a partition
     * @param bound of a partition
     */
    record Stored(
            String id,
            String root,
            String name,
            List<String> parents,
            String partitionKey,
            String bound,
            String persistence,
            String options,
            String replicaIdentity,
            String comment,
            boolean inherited) {}

    /**
     * A column. What it does not have is empty.
     *
     * @param value its default, or the expression that generates it
     * @param addresses under which the catalog lists what that expression needs
     */
    record Attribute(
            String name,
            String type,
            long typeId,
            String collation,
            boolean notNull,
            String value,
            String generated,
            String identity,
            @Nullable String sequence,
            boolean local,
            String storage,
            String comment,
            List<String> addresses) {}

    /** What a foreign key refers to. The spelling is that of the parent in the key's definition. */
    record Target(String id, String spelling, TableDefinition.ForeignKey key) {}

    record Constraint(
            String id,
            String name,
            String kind,
            String definition,
            boolean local,
            boolean valid,
            String comment,
            @Nullable Target target) {
        /** Whether it holds for the rows of the tables that inherit from its own, too. */
        boolean bindsChildren() {
            return kind.equals("c")
                    && !definition.substring(definition.lastIndexOf(')')).contains(" NO INHERIT");
        }
    }

    /** An index. The definition starts at USING, and the constraint is the kind of the one that it serves. */
    record Index(
            String id,
            String name,
            boolean unique,
            String definition,
            String constraint,
            List<String> parts,
            @Nullable String filter,
            boolean replicaIdentity,
            String comment) {}

    static PostgresTables read(PostgresSession session, List<Table> tables) throws SQLException {

        List<Stored> all = session.query(
                TABLES,
                row -> new Stored(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        strings(row, 4),
                        row.getString(5),
                        row.getString(6),
                        row.getString(7),
                        row.getString(8),
                        row.getString(9),
                        row.getString(10),
                        row.getBoolean(11)),
                session.array(tables.stream().map(Table::sql).toList()));
        String ids = session.array(all.stream().map(Stored::id).toList());
        return new PostgresTables(
                all,
                session.grouped(
                        ATTRIBUTES.replace("@generated", session.version() >= 12 ? "attgenerated" : "''"),
                        row -> new Attribute(
                                row.getString(2),
                                row.getString(3),
                                row.getLong(4),
                                row.getString(5),
                                row.getBoolean(6),
                                row.getString(7),
                                row.getString(8),
                                row.getString(9),
                                row.getString(10),
                                row.getBoolean(11),
                                row.getString(12),
                                row.getString(13),
                                strings(row, 14)),
                        ids),
                session.grouped(
                        CONSTRAINTS,
                        row -> new Constraint(
                                row.getString(2),
                                row.getString(3),
                                row.getString(4),
                                row.getString(5),
                                row.getBoolean(6),
                                row.getBoolean(7),
                                row.getString(8),
                                row.getString(4).equals("f") ? target(row) : null),
                        ids),
                session.grouped(
                        INDEXES,
                        row -> new Index(
                                row.getString(2),
                                row.getString(3),
                                row.getBoolean(4),
                                row.getString(5),
                                row.getString(6),
                                strings(row, 7),
                                row.getString(8),
                                row.getBoolean(9),
                                row.getString(10)),
                        ids));
    }

    private static Target target(ResultSet row) throws SQLException {
        return new Target(
                row.getString(9),
                row.getString(10),
                new TableDefinition.ForeignKey(
                        row.getString(3),
                        strings(row, 12),
                        row.getString(11),
                        strings(row, 13),
                        action(row.getString(14)),
                        action(row.getString(15)),
                        row.getBoolean(16)));
    }

    private static String action(String code) {
        return switch (code) {
            case "r" -> "RESTRICT";
            case "c" -> "CASCADE";
            case "n" -> "SET NULL";
            case "d" -> "SET DEFAULT";
            default -> TableDefinition.ForeignKey.NO_ACTION;
        };
    }

    static List<String> strings(ResultSet row, int column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }

    List<Attribute> attributes(Stored table) {
        return attributes.getOrDefault(table.id(), List.of());
    }

    List<Constraint> constraints(Stored table) {
        return constraints.getOrDefault(table.id(), List.of());
    }

    List<Index> indexes(Stored table) {
        return indexes.getOrDefault(table.id(), List.of());
    }
}
