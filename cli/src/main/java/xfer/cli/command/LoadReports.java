package xfer.cli.command;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import xfer.api.database.Counts;
import xfer.api.file.Mark;
import xfer.engine.load.ColumnChanges;
import xfer.engine.load.DatabaseLoad;
import xfer.engine.load.TableSink;
import xfer.engine.operations.Report;

/** The reports of the tools that load tables. */
record LoadReports(Reports reports) {

    void exported(Report.Exported report) {
        TableSink.Receipt load = report.load();
        reports.printJson(fields(load.counts()));
        reports.printJson(Map.of(
                "backend",
                report.backend(),
                "files",
                report.files(),
                "target",
                load.target(),
                "atomic",
                load.atomic()));
        remarks(load.counts(), report.rejects(), report.omissions());
        reports.say(line(load) + " (" + reports.duration() + ", backend " + report.backend()
                + (load.atomic() ? ", all or nothing)." : ", separate commits)."));
        reports.say("Exported " + load.counts().written() + " records.");
    }

    /** The consistency is null unless the rows came from a database. */
    void loaded(DatabaseLoad.Outcome outcome, @Nullable String consistency, String verb) {
        List<DatabaseLoad.Loaded> tables = outcome.tables();
        Counts total = tables.stream().map(table -> table.receipt().counts()).reduce(Counts.NONE, Counts::plus);
        reports.printJson(fields(total));
        reports.printJson(Map.of("backend", outcome.backend(), "atomic", true));
        reports.printJson(
                Map.of("tables", tables.stream().map(LoadReports::fields).toList()));
        reports.printJson(Map.of(
                "deleted",
                tables.stream().mapToLong(DatabaseLoad.Loaded::deleted).sum()));
        reports.printJson(consistency == null ? Map.of() : Map.of("consistency", consistency));
        for (DatabaseLoad.Loaded table : tables) {
            changes(table.columns()).forEach((how, columns) -> {
                if (!columns.isEmpty()) {
                    reports.say("Columns of " + table.receipt().target() + " " + how + " in the source: "
                            + String.join(", ", columns) + ".");
                }
            });
        }
        remarks(total, outcome.rejects(), outcome.omissions());
        (tables.size() > 1
                        ? results(tables)
                        : tables.stream().map(LoadReports::line).toList())
                .forEach(reports::say);
        reports.say("Loaded " + Reports.tables(tables.size()) + " (" + reports.duration()
                + ", backend " + outcome.backend() + (consistency == null ? "" : ", " + consistency)
                + ", all or nothing).");
        reports.say(verb + " " + total.written() + " records.");
    }

    private static List<String> results(List<DatabaseLoad.Loaded> tables) {
        ResultTable results = new ResultTable(
                "TABLE", "CREATED", "INSERTED", "UPDATED", "DELETED", "UNMATCHED", "REJECTED", "NEXT INCREMENT");
        for (DatabaseLoad.Loaded table : tables) {
            Counts counts = table.receipt().counts();
            results.add(
                    table.receipt().target(),
                    table.created() ? "yes" : "",
                    counts.inserted(),
                    ResultTable.count(counts.updated()),
                    ResultTable.count(table.deleted()),
                    ResultTable.count(counts.unmatched()),
                    ResultTable.count(counts.rejected()),
                    lastValue(table).orElse(""));
        }
        return results.lines();
    }

    private static String line(DatabaseLoad.Loaded table) {
        Counts counts = table.receipt().counts();
        return (table.created() && counts.equals(Counts.ofInserted(counts.inserted()))
                        ? table.receipt().target() + ": created with " + counts.inserted() + " rows"
                        : line(table.receipt()) + (table.deleted() > 0 ? ", " + table.deleted() + " deleted" : ""))
                + lastValue(table)
                        .map(value -> "; the next increment starts at " + value + ".")
                        .orElse(".");
    }

    void drafted(Report.Drafted report) {
        if (reports.json()) {
            reports.printJson(Map.of("statements", report.statements(), "existing", report.existing()));
        } else {
            report.statements().forEach(sql -> reports.invocation().out().println(sql + ";"));
        }
        remarks(Counts.NONE, List.of(), report.omissions());
        if (!report.existing().isEmpty()) {
            reports.say("These exist, and would be loaded as they are: " + String.join(", ", report.existing()) + ".");
        }
    }

    private static Map<String, List<String>> changes(ColumnChanges columns) {
        return new TreeMap<>(Map.of(
                "added",
                columns.added(),
                "dropped",
                columns.dropped(),
                "widened",
                columns.widened(),
                "retyped",
                columns.retyped()));
    }

    private static Optional<String> lastValue(DatabaseLoad.Loaded table) {
        return Optional.ofNullable(table.mark()).map(Mark::lastValue);
    }

    private static String line(TableSink.Receipt load) {
        Counts counts = load.counts();
        return load.target() + ": " + counts.inserted() + " inserted, " + counts.updated() + " updated, "
                + counts.unmatched() + " unmatched, " + counts.rejected() + " rejected";
    }

    private void remarks(Counts counts, List<String> rejects, List<String> omissions) {
        reports.printJson(Map.of("notCarried", omissions));
        if (!omissions.isEmpty()) {
            reports.say("Not carried over:");
            omissions.forEach(omission -> reports.say("  " + omission));
        }
        if (counts.rounded() > 0) {
            reports.say("Values rounded: " + counts.rounded() + ".");
        }
        if (!rejects.isEmpty()) {
            reports.say("The rejected records, and the reasons, are in " + String.join(", ", rejects) + ".");
        }
    }

    private static Map<String, Object> fields(DatabaseLoad.Loaded table) {
        Map<String, Object> fields = new TreeMap<>(fields(table.receipt().counts()));
        fields.putAll(Map.of("source", table.source(), "target", table.receipt().target(), "created", table.created()));
        fields.putAll(Map.of("deleted", table.deleted(), "columns", changes(table.columns())));
        lastValue(table).ifPresent(value -> fields.put("lastValue", value));
        if (!table.moments().isEmpty()) {
            fields.put("moments", table.moments());
        }
        return fields;
    }

    private static Map<String, Long> fields(Counts counts) {
        return Map.of(
                "rows",
                counts.written(),
                "inserted",
                counts.inserted(),
                "updated",
                counts.updated(),
                "unmatched",
                counts.unmatched(),
                "rejected",
                counts.rejected(),
                "rounded",
                counts.rounded());
    }
}
