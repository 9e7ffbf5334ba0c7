package xfer.cli.command;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import xfer.api.file.Mark;
import xfer.api.pipeline.Published;
import xfer.engine.increments.Increment;
import xfer.engine.operations.DryRun;
import xfer.engine.operations.Report;
import xfer.values.Digits;
import xfer.values.text.Secrets;

/** Tells the user, or a script, what a run did. */
public record Reports(Invocation invocation, boolean json, double seconds) {
    public void report(Report report) {
        if (report instanceof Report.Imported imported) {
            imported(imported);
        } else if (report instanceof Report.Planned planned) {
            planned(planned.plan(), planned.backend());
        } else if (report instanceof Report.Exported exported) {
            new LoadReports(this).exported(exported);
        } else if (report instanceof Report.ExportedAll exported) {
            new LoadReports(this).loaded(exported.outcome(), null, "Exported");
        } else if (report instanceof Report.Copied copied) {
            new LoadReports(this).loaded(copied.outcome(), copied.consistency(), "Copied");
        } else if (report instanceof Report.Replicated replicated) {
            new ChangeReports(this).replicated(replicated);
        } else if (report instanceof Report.Slotted slotted) {
            new ChangeReports(this).slots(slotted);
        } else if (report instanceof Report.Drafted drafted) {
            new LoadReports(this).drafted(drafted);
        } else if (report instanceof Report.Compared compared) {
            new VerifyReports(this).compared(compared);
        } else if (report instanceof Report.Merged merged) {
            merged(merged);
        } else if (report instanceof Report.Compacted compacted) {
            compacted(compacted);
        } else if (report instanceof Report.Verified verified) {
            new VerifyReports(this).verified(verified);
        }
    }

    private void compacted(Report.Compacted report) {
        Published made = report.published();
        printJson(Map.of(
                "backend",
                report.backend(),
                "target",
                report.target(),
                "joined",
                report.joined(),
                "files",
                made.files(),
                "bytes",
                made.bytes()));
        say(
                report.joined() == 0
                        ? report.target() + " has no small files to join."
                        : "Joined " + report.joined() + " files of " + report.target() + " into " + made.files() + " ("
                                + size(made.bytes()) + ", " + duration() + ", backend " + report.backend() + ").");
    }

    private void merged(Report.Merged report) {
        printJson(Map.of(
                "backend",
                report.backend(),
                "target",
                report.target(),
                "rows",
                report.rows(),
                "replaced",
                report.replaced(),
                "added",
                report.added()));
        say("Wrote " + report.rows() + " records to " + report.target() + ": " + report.replaced() + " replaced, "
                + report.added() + " added (" + duration() + ", backend " + report.backend() + ").");
    }

    /** A table's part of the JSON report. It leaves out the mark's hashes, which are of no use to a script. */
    private static Map<String, Object> fields(Report.ImportedTable folder) {
        Map<String, Object> fields = new TreeMap<>(Map.of(
                "source",
                folder.source(),
                "target",
                folder.target(),
                "rows",
                folder.rows(),
                "bytes",
                folder.published().bytes(),
                "files",
                folder.published().files()));
        Optional.ofNullable(folder.mark()).map(Mark::lastValue).ifPresent(value -> fields.put("lastValue", value));
        if (!folder.moments().isEmpty()) {
            fields.put("moments", folder.moments());
        }
        return fields;
    }

    private void imported(Report.Imported report) {
        long rows =
                report.tables().stream().mapToLong(Report.ImportedTable::rows).sum();
        printJson(Map.of(
                "backend",
                report.backend(),
                "consistency",
                report.consistency(),
                "rows",
                rows,
                "folders",
                report.tables().stream().map(Reports::fields).toList()));
        String how = " (" + duration() + ", backend " + report.backend() + ", " + report.consistency() + ").";
        if (report.tables().size() > 1) {
            results(report.tables()).forEach(this::say);
            say("Imported " + rows + " rows of " + tables(report.tables().size()) + how);
        } else {
            report.tables().forEach(table -> importedTable(table, how));
        }
        List<String> obstacles = report.tables().stream()
                .flatMap(folder -> Stream.ofNullable(folder.obstacle()))
                .toList();
        if (!obstacles.isEmpty()) {
            throw Increment.Blocked.failure(obstacles);
        }
    }

    private void importedTable(Report.ImportedTable table, String how) {
        Published made = table.published();
        say((made.files() == 0 && table.rows() > 0
                        ? "Wrote to "
                        : "Wrote " + size(made.bytes()) + " in " + made.files()
                                + (made.files() == 1 ? " file to " : " files to "))
                + table.target()
                + how);
        say(retrieved(table));
        Mark mark = table.mark();
        if (mark != null && mark.lastValue() != null) {
            say("The next increment starts at:");
            say("  --incremental " + mark.scope().mode().name().toLowerCase(Locale.ROOT));
            say("  --check-column " + mark.scope().column());
            say("  --last-value " + mark.lastValue());
        }
    }

    private static List<String> results(List<Report.ImportedTable> tables) {
        ResultTable results = new ResultTable("TABLE", "TARGET", "FILES", "SIZE", "RESULT", "NEXT INCREMENT");
        for (Report.ImportedTable table : tables) {
            Published made = table.published();
            results.add(
                    table.source(),
                    table.target(),
                    ResultTable.count(made.files()),
                    made.files() == 0 ? "" : size(made.bytes()),
                    retrieved(table),
                    Optional.ofNullable(table.mark())
                            .map(Mark::lastValue)
                            .map(value -> "--last-value " + value)
                            .orElse(""));
        }
        return results.lines();
    }

    /** Sqoop's sentence, which schedulers look for. */
    private static String retrieved(Report.ImportedTable table) {
        return "Retrieved " + table.rows() + " records.";
    }

    /** Adds to the report for scripts, if one was asked for. */
    void printJson(Map<String, ?> fields) {
        if (json) {
            invocation.report(fields);
            invocation.report(Map.of("seconds", Math.round(seconds * 1000) / 1000.0));
        }
    }

    /** Adds a line to the closing summary. */
    void say(String line) {
        invocation.summarize(line);
    }

    /** So many tables, in words. */
    static String tables(int count) {
        return count + (count == 1 ? " table" : " tables");
    }

    private void planned(DryRun plan, String backend) {
        if (json) {
            printJson(Map.of("backend", backend, "plan", plan));
            return;
        }
        PrintWriter out = invocation.out();
        out.println("Source:      " + plan.source());
        out.println("Backend:     " + backend + ", up to " + plan.readers() + " at once");
        out.println("Consistency: " + plan.consistency());
        for (DryRun.Transfer transfer : plan.transfers()) {
            out.println();
            out.println(transfer.name() + " -> " + transfer.target() + " ("
                    + transfer.layout().format() + ")");
            out.println("  Columns:");
            transfer.written()
                    .forEach(column ->
                            out.println("    " + column.name() + ": " + column.sqlType() + " -> " + column.type()));
            out.println("  Splits:");
            transfer.splits()
                    .forEach(split -> out.println("    " + split.file()
                            + split.sharers().stream().map(file -> ", " + file).collect(joining())
                            + (split.sql() == null
                                    ? ": empty"
                                    : ": about " + split.estimatedRows() + " rows\n      "
                                            + Secrets.redact(split.sql()))));
        }
    }

    String duration() {
        return BigDecimal.valueOf(Math.round(seconds * 100), 2) + " s";
    }

    static String size(long bytes) {
        int unit = Math.min(4, Math.max(0, Digits.count(bytes) - 1) / 3);
        return unit == 0
                ? bytes + " B"
                : BigDecimal.valueOf(bytes / Digits.powerOfTen(3 * unit - 1), 1) + " " + "kMGT".charAt(unit - 1) + "B";
    }
}
