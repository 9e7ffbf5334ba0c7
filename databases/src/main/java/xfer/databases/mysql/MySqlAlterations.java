package xfer.databases.mysql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import xfer.api.database.Reference;
import xfer.api.database.Site;
import xfer.api.database.Table;
import xfer.api.schema.Alteration;
import xfer.databases.ddl.Clause;
import xfer.databases.ddl.Drafter;
import xfer.databases.ddl.Syntax;
import xfer.values.text.Names;

/**
 * The statements that change tables in MySQL and MariaDB, each of which commits by itself.
 *
 * <p>A column cannot change its type while a foreign key uses it. So the statement that drops such a key also parks its definition, in
 * the comment of an index, and the one that restores the key drops that index. Whenever a run dies, the next finds one or the other.
 */
final class MySqlAlterations {
    private static final String PARKED = "_xfer_key_";

    private final MySqlSession session;
    private final Site site;
    private final MySqlDrafter drafter;
    private final Map<String, Alteration> alterations = new LinkedHashMap<>();

    MySqlAlterations(MySqlSession session, Site site, List<Alteration> all) throws SQLException {
        this.session = session;
        this.site = site;
        this.drafter = new MySqlDrafter(site, session.isMariaDb());
        all.forEach(each -> alterations.put(each.table(), each));
    }

    /** A foreign key that uses a column which is to be widened. */
    private record Obstacle(Table parent, Reference key) {}

    List<String> statements() throws SQLException {
        List<Obstacle> obstacles = obstacles();
        boolean movable = obstacles.stream().allMatch(this::outlastsWidening);
        List<String> names = new ArrayList<>(alterations.keySet());
        names.addAll(session.strings(
                "SELECT table_name FROM information_schema.statistics WHERE table_schema = ? AND LOCATE(?, index_name) = 1",
                site.schema(),
                PARKED));
        if (movable) {
            obstacles.forEach(obstacle -> names.add(obstacle.key().table().name()));
        }
        Set<Table> tables = new LinkedHashSet<>();
        for (String name : names) {
            tables.add(session.table(site.schema(), name));
        }
        List<String> parking = new ArrayList<>();
        List<String> changing = new ArrayList<>();
        List<String> restoring = new ArrayList<>();
        for (CreateTable create : CreateTable.of(session, List.copyOf(tables), site.omitted())) {
            Table table = create.table();
            String altering = "ALTER TABLE " + table.sql() + " ";
            for (Clause item : create.items()) {
                if (CreateTable.isIndex(item) && item.value(1).startsWith(PARKED)) {
                    restoring.add(altering + restored(item.value(1), item.value(item.find("COMMENT") + 1)));
                } else if (movable
                        && CreateTable.isForeignKey(item)
                        && obstacles.stream()
                                .map(Obstacle::key)
                                .anyMatch(key -> key.table().sql().equals(table.sql())
                                        && key.name().equals(item.value(1)))) {
                    String index = PARKED + Names.id(item.value(1));
                    parking.add(altering + "DROP FOREIGN KEY " + item.text(1, 2) + ", ADD KEY " + index + " ("
                            + CreateTable.parts(item).sql() + ") COMMENT " + Syntax.MYSQL.literal(item.sql()));
                    restoring.add(altering + restored(index, item.sql()));
                }
            }
            Alteration alteration = alterations.get(table.name());
            if (alteration != null) {
                changing.addAll(
                        Drafter.together(altering, changes(create, alteration, movable ? List.of() : obstacles)));
            }
        }
        // With the checks on, adding a foreign key would copy its table once more.
        if (!restoring.isEmpty()) {
            restoring.add(0, "SET foreign_key_checks = 0");
            restoring.add("SET foreign_key_checks = 1");
        }
        return Stream.of(parking, changing, restoring).flatMap(List::stream).toList();
    }

    private String restored(String index, String key) {
        return "DROP KEY " + session.quote(index) + ", ADD " + key;
    }

    private List<Obstacle> obstacles() throws SQLException {
        Set<String> parents = new LinkedHashSet<>();
        for (Alteration alteration : alterations.values()) {
            if (!alteration.columns(Alteration.Step.WIDEN).isEmpty()) {
                parents.add(alteration.table());
                parents.addAll(session.catalog().parents(session.table(site.schema(), alteration.table())));
            }
        }
        List<Obstacle> obstacles = new ArrayList<>();
        for (String name : parents) {
            Table parent = session.table(site.schema(), name);
            for (Reference key : session.catalog().references(parent)) {
                if (key.referred().stream()
                                .anyMatch(column -> widened(parent, column).isPresent())
                        || key.columns().stream()
                                .anyMatch(column -> widened(key.table(), column).isPresent())) {
                    obstacles.add(new Obstacle(parent, key));
                }
            }
        }
        return obstacles;
    }

    private Optional<String> widened(Table table, String column) {
        return Optional.ofNullable(table.schema().equals(site.schema()) ? alterations.get(table.name()) : null)
                .filter(alteration -> alteration.has(column, Alteration.Step.WIDEN))
                .map(alteration -> drafter.type(alteration.wanted(), column).replaceFirst(" COLLATE \\w+$", ""));
    }

    /** Whether the key's two sides still fit afterwards. Texts may differ in length, but numbers must have one type. */
    private boolean outlastsWidening(Obstacle obstacle) {
        Reference key = obstacle.key();
        return key.table().schema().equals(site.schema())
                && IntStream.range(0, key.columns().size()).allMatch(i -> {
                    Optional<String> child = widened(key.table(), key.columns().get(i));
                    Optional<String> parent =
                            widened(obstacle.parent(), key.referred().get(i));
                    return child.equals(parent)
                            || Stream.concat(child.stream(), parent.stream())
                                    .allMatch(type -> type.matches("(?i)(var)?(char|binary).*"));
                });
    }

    /** MODIFY takes a column's whole definition, so the present one is edited. */
    private List<String> changes(CreateTable create, Alteration alteration, List<Obstacle> staying) {
        Table table = create.table();
        List<String> changes = new ArrayList<>();
        for (Clause item : create.columns()) {
            String name = item.value(0);
            Clause column = item;
            if (alteration.has(name, Alteration.Step.DROP_DEFAULT) && column.contains("DEFAULT")) {
                column = column.replacing(column.find("DEFAULT"), CreateTable.endOfDefault(column), "");
            }
            if (alteration.has(name, Alteration.Step.ALLOW_NULL) && column.contains("NOT NULL")) {
                column = column.replacing(column.find("NOT NULL"), column.find("NOT NULL") + 1, "");
            }
            Optional<String> type = widened(table, name);
            if (type.isPresent()
                    && staying.stream()
                            .anyMatch(obstacle -> (obstacle.parent().equals(table)
                                            && obstacle.key().referred().contains(name))
                                    || (obstacle.key().table().sql().equals(table.sql())
                                            && obstacle.key().columns().contains(name)))) {
                site.omitted()
                        .accept("the wider type of column " + name + " of " + table.name()
                                + ", which a foreign key ties to the old one");
            } else if (type.isPresent()) {
                column = column.replacing(1, CreateTable.endOfType(column), type.get());
            }
            if (!column.equals(item)) {
                changes.add("MODIFY " + column.sql());
            }
        }
        alteration
                .columns(Alteration.Step.ADD)
                .forEach(name -> changes.add(
                        "ADD " + session.quote(name) + " " + drafter.type(alteration.wanted(), name) + " NULL"));
        return changes;
    }
}
