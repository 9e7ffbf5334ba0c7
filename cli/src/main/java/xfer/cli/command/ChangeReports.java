package xfer.cli.command;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import xfer.api.XferException;
import xfer.api.database.ChangeLog;
import xfer.engine.changes.ChangeCounts;
import xfer.engine.changes.Replication;
import xfer.engine.operations.Report;
import xfer.engine.pipeline.Resumption;

/** The reports of the tools that follow a log. */
record ChangeReports(Reports reports) {
    private void say(String line) {
        reports.invocation().summarize(line);
    }

    void replicated(Report.Replicated report) {
        Replication.Outcome outcome = report.outcome();
        Optional<ChangeLog.Slot> slot = Optional.ofNullable(outcome.slot());
        if (reports.json()) {
            slot.ifPresent(own -> reports.printJson(Map.of("slot", fields(own))));
        }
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
        if (reports.json()) {
            reports.printJson(fields(total));
            reports.printJson(Map.of(
                    "position",
                    outcome.position(),
                    "rows",
                    rows,
                    "consistency",
                    consistency,
                    "tables",
                    tables.stream().map(ChangeReports::fields).toList()));
        }
        for (Replication.Applied table : tables) {
            if (table.loaded() != null) {
                say(Replication.loaded(table));
            }
            if (table.changes().all() > 0) {
                say(table.target() + ": " + words(table.changes()) + ".");
            }
        }
        slot.ifPresent(this::describe);
        say("Applied " + total.all() + " changes to " + tables.size() + (tables.size() == 1 ? " table" : " tables")
                + ", up to " + outcome.position() + " (" + reports.duration() + ", " + consistency + ").");
        say((report.intoDatabase() ? "Copied " : "Retrieved ") + rows + " records.");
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
        say("The log can be followed. Nothing was changed.");
    }

    private static String words(ChangeCounts changes) {
        return changes.inserted() + " inserted, " + changes.updated() + " updated, " + changes.deleted() + " deleted"
                + (changes.truncated() > 0 ? ", " + changes.truncated() + " truncated" : "");
    }

    private void describe(ChangeLog.Slot slot) {
        say("The slot " + slot.name() + " holds " + Reports.size(slot.heldBytes()) + " of the server's log.");
        if (!slot.bounded()) {
            say(Replication.UNBOUNDED);
        }
    }

    void slots(Report.Slotted report) {
        List<ChangeLog.Slot> slots = report.slots();
        if (reports.json()) {
            reports.printJson(
                    Map.of("slots", slots.stream().map(ChangeReports::fields).toList()));
        } else if (report.dropped() == null && !slots.isEmpty()) {
            String line = "%-21s  %-10s  %9s  %9s  %s%n";
            PrintWriter out = reports.invocation().out();
            out.printf(Locale.ROOT, line, "SLOT", "STATE", "LAG", "HOLDS", "TARGET");
            slots.forEach(slot -> out.printf(
                    Locale.ROOT,
                    line,
                    slot.name(),
                    state(slot),
                    Reports.size(slot.lagBytes()),
                    Reports.size(slot.heldBytes()),
                    slot.target()));
        }
        if (report.dropped() != null) {
            say("Dropped " + report.dropped() + ".");
        } else if (slots.isEmpty()) {
            say("xfer has made nothing in this database.");
        } else if (!slots.get(0).bounded()) {
            say(Replication.UNBOUNDED);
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
