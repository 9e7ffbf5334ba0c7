package xfer.cli.command;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import xfer.api.XferException;
import xfer.api.database.ChangeLog;
import xfer.engine.changes.ChangeCounts;
import xfer.engine.changes.Replication;
import xfer.engine.operations.Report;
import xfer.engine.pipeline.Resumption;

/** The reports of the tools that follow a log. */
record ChangeReports(Reports reports) {

    void replicated(Report.Replicated report) {
        Replication.Outcome outcome = report.outcome();
        Optional<ChangeLog.Slot> slot = Optional.ofNullable(outcome.slot());
        slot.ifPresent(own -> reports.printJson(Map.of("slot", fields(own))));
        if (outcome.position().isEmpty()) {
            slot.ifPresent(this::describe);
            checked(outcome.missing());
            return;
        }
        List<Replication.Applied> tables = outcome.tables();
        ChangeCounts total =
                tables.stream().map(Replication.Applied::changes).reduce(ChangeCounts.NONE, ChangeCounts::plus);
        long rows = tables.stream().mapToLong(Replication.Applied::rows).sum();
        String consistency =
                Resumption.consistency("whole transactions", tables.stream().map(Replication.Applied::moments));
        reports.printJson(fields(total));
        reports.printJson(Map.of("position", outcome.position(), "rows", rows, "consistency", consistency));
        reports.printJson(
                Map.of("tables", tables.stream().map(ChangeReports::fields).toList()));
        (tables.size() > 1
                        ? results(tables)
                        : tables.stream().flatMap(ChangeReports::lines).toList())
                .forEach(reports::say);
        slot.ifPresent(this::describe);
        reports.say("Applied " + total.all() + " changes to " + Reports.tables(tables.size()) + ", up to "
                + outcome.position() + " (" + reports.duration() + ", " + consistency + ").");
        reports.say((report.intoDatabase() ? "Copied " : "Retrieved ") + rows + " records.");
    }

    /** Tables that nothing happened to are left out. */
    private static List<String> results(List<Replication.Applied> tables) {
        ResultTable results = new ResultTable("TARGET", "INSERTED", "UPDATED", "DELETED", "TRUNCATED", "NOTE");
        for (Replication.Applied table : tables) {
            ChangeCounts changes = table.changes();
            if (table.loaded() != null || changes.all() > 0) {
                results.add(
                        table.target(),
                        ResultTable.count(changes.inserted()),
                        ResultTable.count(changes.updated()),
                        ResultTable.count(changes.deleted()),
                        ResultTable.count(changes.truncated()),
                        table.loaded() == null ? "" : Replication.loaded(table));
            }
        }
        return results.lines();
    }

    private static Stream<String> lines(Replication.Applied table) {
        return Stream.concat(
                        Stream.ofNullable(table.loaded()).map(rows -> Replication.loaded(table)),
                        Stream.of(table.changes())
                                .filter(changes -> changes.all() > 0)
                                .map(changes -> words(changes) + "."))
                .map(line -> table.target() + ": " + line);
    }

    private void checked(List<String> missing) {
        if (reports.json()) {
            reports.printJson(Map.of("statements", missing));
        } else {
            missing.forEach(reports.invocation().out()::println);
        }
        if (!missing.isEmpty()) {
            throw XferException.failed(
                    "The log cannot be followed yet. An administrator has to run the statements above first.");
        }
        reports.say("The log can be followed. Nothing was changed.");
    }

    private static String words(ChangeCounts changes) {
        return changes.inserted() + " inserted, " + changes.updated() + " updated, " + changes.deleted() + " deleted"
                + (changes.truncated() > 0 ? ", " + changes.truncated() + " truncated" : "");
    }

    private void describe(ChangeLog.Slot slot) {
        reports.say("The slot " + slot.name() + " holds " + Reports.size(slot.heldBytes()) + " of the server's log.");
        if (!slot.bounded()) {
            reports.say(Replication.UNBOUNDED);
        }
    }

    void slots(Report.Slotted report) {
        List<ChangeLog.Slot> slots = report.slots();
        if (reports.json()) {
            reports.printJson(
                    Map.of("slots", slots.stream().map(ChangeReports::fields).toList()));
        } else if (report.dropped() == null && !slots.isEmpty()) {
            ResultTable table = new ResultTable("SLOT", "STATE", "LAG", "HOLDS", "TARGET");
            slots.forEach(slot -> table.add(
                    slot.name(),
                    state(slot),
                    Reports.size(slot.lagBytes()),
                    Reports.size(slot.heldBytes()),
                    slot.target()));
            table.lines().forEach(reports.invocation().out()::println);
        }
        if (report.dropped() != null) {
            reports.say("Dropped " + report.dropped() + ".");
        } else if (slots.isEmpty()) {
            reports.say("xfer has made nothing in this database.");
        } else if (!slots.get(0).bounded()) {
            reports.say(Replication.UNBOUNDED);
        }
    }

    private static String state(ChangeLog.Slot slot) {
        return slot.state().name().toLowerCase(Locale.ROOT);
    }

    private static Map<String, Object> fields(ChangeLog.Slot slot) {
        return new TreeMap<>(Map.of(
                "name",
                slot.name(),
                "target",
                slot.target(),
                "state",
                state(slot),
                "heldBytes",
                slot.heldBytes(),
                "lagBytes",
                slot.lagBytes(),
                "bounded",
                slot.bounded()));
    }

    private static Map<String, Long> fields(ChangeCounts changes) {
        return Map.of(
                "changes",
                changes.all(),
                "inserted",
                changes.inserted(),
                "updated",
                changes.updated(),
                "deleted",
                changes.deleted(),
                "truncated",
                changes.truncated());
    }

    private static Map<String, Object> fields(Replication.Applied table) {
        Map<String, Object> fields = new TreeMap<>(fields(table.changes()));
        fields.putAll(Map.of("source", table.source(), "target", table.target(), "rows", table.rows()));
        Optional.ofNullable(table.loaded()).ifPresent(rows -> fields.put("loaded", rows));
        if (!table.reason().isEmpty()) {
            fields.put("reason", table.reason());
        }
        if (!table.moments().isEmpty()) {
            fields.put("moments", table.moments());
        }
        return fields;
    }
}
