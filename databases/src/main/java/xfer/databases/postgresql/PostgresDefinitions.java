package xfer.databases.postgresql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.database.Definitions;
import xfer.api.database.Site;
import xfer.api.database.Table;
import xfer.api.database.TargetColumn;
import xfer.api.schema.Blueprint;
import xfer.api.schema.ColumnDefinition;
import xfer.api.schema.DataType;
import xfer.api.schema.TableDefinition;
import xfer.databases.ddl.Clause;
import xfer.databases.ddl.Outline;
import xfer.databases.ddl.Syntax;
import xfer.values.sql.Sql;

/** What PostgreSQL's catalog says of a source's tables. */
record PostgresDefinitions(PostgresSession session) implements Definitions {
    static final String FAMILY = "postgresql";

    /** The ids below this one are the system's. */
    static final int FIRST_USER_OID = 16_384;

    private static final String OF_TABLES = """
            WITH RECURSIVE t(oid) AS (SELECT t::oid FROM unnest(?::regclass[]) t
              UNION SELECT inhrelid FROM t, pg_inherits, pg_class p WHERE inhparent = t.oid AND p.oid = inhparent AND relkind = 'p')
            SELECT what || ' of ' || relname FROM t JOIN pg_class c USING (oid), LATERAL (
              SELECT 'trigger ' || tgname FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal
              UNION ALL SELECT 'rule ' || rulename FROM pg_rewrite WHERE ev_class = c.oid AND ev_type <> '1'
              UNION ALL SELECT 'row-level security policy ' || polname FROM pg_policy WHERE polrelid = c.oid
              UNION ALL SELECT 'statistics ' || stxname FROM pg_statistic_ext WHERE stxrelid = c.oid
              UNION ALL SELECT 'grants to ' || string_agg(DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE pg_get_userbyid(grantee)::text END, ', ')
                FROM (SELECT relacl UNION ALL SELECT attacl FROM pg_attribute WHERE attrelid = c.oid) a(acl), aclexplode(acl)
                WHERE grantee <> relowner HAVING count(*) > 0) o(what) ORDER BY 1""";

    private static final String OF_SCHEMA = """
            WITH s AS (SELECT oid FROM pg_namespace WHERE nspname = ?), members AS (SELECT objid FROM pg_depend WHERE deptype IN ('e', 'i') AND objid >= 16384
              AND (deptype = 'e' OR classid = 'pg_proc'::regclass))
            SELECT CASE relkind WHEN 'v' THEN 'view ' WHEN 'm' THEN 'materialized view ' ELSE 'foreign table ' END || relname
              FROM pg_class WHERE relnamespace = (TABLE s) AND relkind IN ('v', 'm', 'f') AND oid NOT IN (TABLE members)
            UNION SELECT CASE prokind WHEN 'p' THEN 'procedure ' WHEN 'a' THEN 'aggregate ' ELSE 'function ' END || proname
              FROM pg_proc WHERE pronamespace = (TABLE s) AND oid NOT IN (TABLE members)
            UNION SELECT 'schema ' || nspname || ' and its tables' FROM pg_namespace n WHERE oid <> (TABLE s) AND nspname !~ '^(pg_|information_schema$|_xfer_)'
              AND EXISTS (SELECT FROM pg_class WHERE relnamespace = n.oid AND relkind IN ('r', 'p') AND oid NOT IN (TABLE members)) ORDER BY 1""";

    /** Each domain's checks and default, with those of the domains that it is built on, the nearest first. */
    private static final String DOMAINS = """
            WITH RECURSIVE d(domain, base, depth) AS (SELECT oid, oid, 0 FROM pg_type WHERE typtype = 'd' AND oid >= 16384
              UNION ALL SELECT domain, typbasetype, depth + 1 FROM d, pg_type t WHERE t.oid = base AND typtype = 'd')
            SELECT domain, pg_get_expr(conbin, 0), depth FROM d, pg_constraint WHERE contypid = base AND contype = 'c' AND convalidated
            UNION ALL SELECT domain, 'DEFAULT ' || pg_get_expr(typdefaultbin, 0), depth FROM d, pg_type t WHERE t.oid = base AND depth = 0 AND typdefaultbin IS NOT NULL
            ORDER BY 3""";

    @Override
    public List<String> tables(@Nullable String schema) throws SQLException {
        return session.tables(schema);
    }

    @Override
    public List<String> otherObjects(List<Table> tables, boolean wholeSchema) throws SQLException {
        return within(tables, () -> {
            String schema = tables.get(0).schema();
            List<String> objects = new ArrayList<>(wholeSchema ? session.strings(OF_SCHEMA, schema) : List.of());
            objects.addAll(session.strings(
                    OF_TABLES, session.array(tables.stream().map(Table::sql).toList())));
            return objects;
        });
    }

    @Override
    public List<String> looseSequences(String schema) throws SQLException {
        return session.strings("""
            SELECT relname FROM pg_class c, pg_namespace n WHERE n.oid = relnamespace AND nspname = ? AND relkind = 'S'
              AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype IN ('i', 'e'))
              AND NOT EXISTS (SELECT FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid = c.oid AND classid = 'pg_attrdef'::regclass) ORDER BY 1""", schema);
    }

    @Override
    public Map<String, BigInteger> sequences(String schema) throws SQLException {
        Map<String, BigInteger> next = new HashMap<>();
        PostgresSequence.read(
                        session,
                        session.strings(
                                "SELECT c.oid::text FROM pg_class c, pg_namespace n WHERE n.oid = relnamespace AND nspname = ? AND relkind = 'S'",
                                schema))
                .values()
                .forEach(sequence -> sequence.next().ifPresent(value -> next.put(sequence.name(), value)));
        return next;
    }

    /** The server leaves out the schema of whatever is in the search path, so that its SQL then fits any other schema. */
    private <T> T within(List<Table> tables, Sql.Work<T> reading) throws SQLException {
        String restore =
                session.string("SELECT string_agg(format('set_config(%L, %L, true)', s, current_setting(s)), ', ')"
                        + " FROM unnest('{search_path,jit,standard_conforming_strings}'::text[]) s");
        session.execute("SET LOCAL standard_conforming_strings = on; SET LOCAL jit = off; SET LOCAL search_path = "
                + session.quote(tables.get(0).schema()));
        T result = reading.run();
        session.execute("SELECT " + restore);
        return result;
    }

    @Override
    public Optional<Blueprint> replica(Replica wanted, Site site) throws SQLException {
        return Optional.of(within(wanted.tables(), () -> new PostgresReplica(session, wanted, site).draft()));
    }

    @Override
    public List<TableDefinition> portable(List<Table> tables, Consumer<String> omitted) throws SQLException {
        return within(tables, () -> {
            PostgresTables catalog = PostgresTables.read(session, tables);
            Map<String, PostgresTables.Stored> byName = catalog.all().stream()
                    .filter(stored -> stored.id().equals(stored.root()))
                    .collect(toMap(PostgresTables.Stored::name, stored -> stored));
            List<String> sequences = catalog.attributes().values().stream()
                    .flatMap(List::stream)
                    .flatMap(attribute -> Stream.ofNullable(attribute.sequence()))
                    .toList();
            Portable portable = new Portable(
                    session,
                    catalog,
                    PostgresSequence.read(session, sequences),
                    session.grouped(
                            "SELECT enumtypid, enumlabel FROM pg_enum ORDER BY enumsortorder", row -> row.getString(2)),
                    session.grouped(DOMAINS, row -> row.getString(2)));
            List<TableDefinition> definitions = new ArrayList<>();
            for (Table table : tables) {
                definitions.add(portable.definition(
                        table,
                        requireNonNull(byName.get(table.name())),
                        new Outline(table, Syntax.POSTGRESQL, omitted)));
            }
            return definitions;
        });
    }

    /** The maps of labels and of domains' rules are by the type's id. */
    private record Portable(
            PostgresSession session,
            PostgresTables catalog,
            Map<String, PostgresSequence> sequences,
            Map<String, List<String>> labels,
            Map<String, List<String>> domains) {
        TableDefinition definition(Table table, PostgresTables.Stored stored, Outline outline) throws SQLException {
            List<TargetColumn> bases = session.catalog().columns(table);
            for (int i = 0; i < bases.size(); i++) {
                column(catalog.attributes(stored).get(i), bases.get(i), outline);
            }
            if (!stored.partitionKey().isEmpty()) {
                outline.omit("the partitions");
            } else if (!stored.parents().isEmpty()) {
                outline.omit("the inheritance");
            }
            // What holds for a table's own rows need not hold once its children's are added to them.
            boolean mixed = stored.inherited() && !table.only();
            for (PostgresTables.Constraint constraint : catalog.constraints(stored)) {
                PostgresTables.Target target = constraint.target();
                if (!constraint.valid() || (mixed && !constraint.bindsChildren())) {
                    outline.omit("constraint " + constraint.name());
                } else if (target != null) {
                    outline.foreignKey(target.key());
                } else if (constraint.kind().equals("c")) {
                    outline.check(
                            constraint.name(),
                            Clause.of(Syntax.POSTGRESQL, constraint.definition())
                                    .inside(1)
                                    .sql());
                }
            }
            for (PostgresTables.Index index : catalog.indexes(stored)) {
                if (index.constraint().equals("x")
                        || !index.definition().matches("(?s)USING (btree|hash) .*")
                        || (mixed && index.unique())) {
                    outline.omit("index " + index.name());
                } else if (!index.constraint().equals("p")) {
                    outline.index(index.name(), index.unique(), index.parts(), index.filter());
                    if (index.definition().contains(" NULLS NOT DISTINCT")) {
                        outline.omit("NULLS NOT DISTINCT of index " + index.name());
                    }
                }
            }
            return outline.build(session, stored.comment());
        }

        private void column(PostgresTables.Attribute own, TargetColumn base, Outline outline) throws SQLException {
            String name = own.name();
            DataType type = type(base);
            outline.column(new ColumnDefinition(
                    name,
                    type,
                    own.typeId() < FIRST_USER_OID ? new ColumnDefinition.Declared(FAMILY, own.type(), "") : null,
                    base.is(TargetColumn.Trait.NOT_NULL),
                    ColumnDefinition.Fill.NONE,
                    own.comment()));
            if (!own.collation().isEmpty()) {
                outline.omit("the collation of column " + name);
            }
            if (type.is(DataType.Name.INSTANT)) {
                outline.widen(
                        name,
                        "isfinite(@) AND @ NOT BETWEEN '1970-01-02 00:00Z' AND '2038-01-01 00:00Z'",
                        DataType.of(DataType.Name.DISTANT_INSTANT, 0, type.scale()));
            } else if (type.is(DataType.Name.DECIMAL) && (type.size() == 0 || type.size() > 65 || type.scale() > 30)) {
                outline.widen(
                        name, "@ <> 'NaN' AND (abs(@) >= 1e35 OR @ <> round(@, 30))", DataType.of(DataType.Name.OTHER));
            }
            for (String rule : domains.getOrDefault(Long.toString(own.typeId()), List.of())) {
                if (!rule.startsWith("DEFAULT ")) {
                    outline.check("", applied(rule, name));
                } else if (own.value().isEmpty()) {
                    outline.defaultOf(name, rule.substring("DEFAULT ".length()), false);
                }
            }
            PostgresSequence sequence = sequences.get(requireNonNullElse(own.sequence(), ""));
            if (sequence != null
                    && sequence.step() > 0
                    && (own.value().isEmpty() || own.value().matches("nextval\\('([^']|'')*'::regclass\\)"))) {
                outline.identity(
                        name,
                        sequence.next().isPresent()
                                ? sequence.next().get()
                                : outline.highest(session, name).add(BigInteger.ONE));
                if (sequence.step() > 1) {
                    outline.omit("the step of the counter of column " + name);
                }
            } else if (!own.identity().isEmpty()) {
                outline.omit("the counter of column " + name);
            } else if (!own.generated().isEmpty()) {
                outline.generated(name, own.value());
            } else if (!own.value().isEmpty()) {
                outline.defaultOf(name, own.value(), false);
            }
        }

        /** A domain's check, with the column in the place of VALUE. */
        private String applied(String check, String column) {
            return Clause.of(Syntax.POSTGRESQL, check).tokens().stream()
                    .map(token -> token.is("VALUE") ? session.quote(column) : token.text())
                    .collect(joining(" "));
        }

        private DataType type(TargetColumn base) {
            String[] declaration = base.declaration().split(" ");
            Type cells = base.column().type();
            if (labels.containsKey(declaration[0])) {
                return DataType.enumOf(labels.get(declaration[0]));
            }
            int length = Math.max(0, Integer.parseInt(declaration[1]) - 4);
            return switch (base.column().sqlType()) {
                case "smallint" -> DataType.of(DataType.Name.SMALLINT);
                case "bpchar", "character" -> length == 0 ? DataType.TEXT : DataType.of(DataType.Name.CHAR, length, 0);
                case "text", "character varying", "name", "citext" -> DataType.of(cells);
                case "uuid" -> DataType.of(DataType.Name.UUID);
                case "json" -> DataType.of(DataType.Name.JSON);
                case "jsonb" -> DataType.of(DataType.Name.PARSED_JSON);
                default -> cells.kind() == Kind.STRING ? DataType.of(DataType.Name.OTHER) : DataType.of(cells);
            };
        }
    }
}
