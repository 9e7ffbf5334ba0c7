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
import xfer.cli.Invocation;
import xfer.core.Secrets;
import xfer.core.XferException;
import xfer.core.data.Digits;
import xfer.core.file.Mark;
import xfer.core.load.Counts;
import xfer.core.plan.Plan;
import xfer.engine.ExportReport;
import xfer.engine.ImportReport;
import xfer.engine.MergeReport;
import xfer.engine.Outcome;
import xfer.engine.VerifyReport;

/** Tells the user, or a script, what a run did. */
public record Reports(Invocation invocation, boolean json, double seconds) {
    public void report(Outcome outcome) {
        if (outcome.imported() != null) {
            imported(outcome.imported());
        }
        if (outcome.exported() != null) {
            exported(outcome.exported());
        }
        if (outcome.merged() != null) {
            merged(outcome.merged());
        }
        if (outcome.verified() != null) {
            verified(outcome.verified());
        }
    }

    private void merged(MergeReport report) {
        if (json) {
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
        }
        invocation.summarize("Wrote " + report.rows() + " records to " + report.target() + ": " + report.replaced()
                + " replaced, " + report.added() + " added (" + duration() + ", backend " + report.backend() + ").");
    }

    private void verified(VerifyReport report) {
        PrintWriter out = invocation.out();
        if (json) {
            printJson(Map.of(
                    "backend",
                    report.backend(),
                    "equal",
                    report.equal(),
                    "sourceRows",
                    report.sourceRows(),
                    "folderRows",
                    report.folderRows(),
                    "columns",
                    report.columns(),
                    "keys",
                    report.keys()));
        } else if (!report.equal() && (report.damage() == null || !report.keys().isEmpty())) {
            out.println("Rows:    " + report.sourceRows() + " in " + report.source() + ", " + report.folderRows()
                    + " in the folder");
            out.println("Columns: "
                    + (report.columns().isEmpty()
                            ? "each has the same values, but in other rows"
                            : String.join(", ", report.columns())));
            report.keys().forEach(key -> out.println("Row:     " + key));
        }
        if (!report.equal()) {
            out.flush();
            throw report.damage() != null
                    ? new XferException(XferException.Category.DAMAGED, report.damage(), null)
                    : XferException.failed(report.target() + " differs from " + report.source() + ".");
        }
        invocation.summarize(report.target() + " equals " + report.source() + ": " + report.sourceRows() + " records ("
                + duration() + ", backend " + report.backend() + ").");
    }

    /** The mark's hashes are of no use to a script. */
    private static Map<String, Object> fields(ImportReport.Folder folder) {
        Map<String, Object> fields = new TreeMap<>(Map.of(
                "source",
                folder.source(),
                "target",
                folder.target(),
                "rows",
                folder.rows(),
                "bytes",
                folder.bytes(),
                "files",
                folder.files()));
        Optional.ofNullable(folder.mark()).map(Mark::lastValue).ifPresent(value -> fields.put("lastValue", value));
        return fields;
    }

    private void imported(ImportReport report) {
        Plan plan = report.plan();
        if (json) {
            long rows = report.folders().stream()
                    .mapToLong(ImportReport.Folder::rows)
                    .sum();
            printJson(
                    plan != null
                            ? Map.of("backend", report.backend(), "plan", plan)
                            : Map.of(
                                    "backend",
                                    report.backend(),
                                    "consistency",
                                    report.consistency(),
                                    "rows",
                                    rows,
                                    "folders",
                                    report.folders().stream()
                                            .map(Reports::fields)
                                            .toList()));
        } else if (plan != null) {
            plan(plan, report.backend());
        }
        for (ImportReport.Folder folder : report.folders()) {
            invocation.summarize((folder.files() == 0 && folder.rows() > 0
                            ? "Wrote to "
                            : "Wrote " + size(folder.bytes()) + " in " + folder.files()
                                    + (folder.files() == 1 ? " file to " : " files to "))
                    + folder.target() + " (" + duration() + ", backend " + report.backend() + ", "
                    + report.consistency() + ").");
            invocation.summarize("Retrieved " + folder.rows() + " records.");
            Mark mark = folder.mark();
            if (mark != null && mark.lastValue() != null) {
                invocation.summarize("The next increment starts at:");
                invocation.summarize(
                        "  --incremental " + mark.scope().mode().name().toLowerCase(Locale.ROOT));
                invocation.summarize("  --check-column " + mark.scope().column());
                invocation.summarize("  --last-value " + mark.lastValue());
            }
        }
        List<String> obstacles = report.folders().stream()
                .flatMap(folder -> Stream.ofNullable(folder.obstacle()))
                .toList();
        if (!obstacles.isEmpty()) {
            throw new XferException(
                    XferException.Category.TRY_LATER,
                    String.join(" ", obstacles) + " Run again when it has ended, or raise --max-wait.",
                    null);
        }
    }

    private void exported(ExportReport report) {
        Counts counts = report.counts();
        if (json) {
            printJson(Map.of(
                    "backend",
                    report.backend(),
                    "target",
                    report.target(),
                    "atomic",
                    report.atomic(),
                    "files",
                    report.files(),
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
                    counts.rounded()));
        }
        if (counts.rounded() > 0) {
            invocation.summarize("Values rounded: " + counts.rounded() + ".");
        }
        if (report.rejects() != null) {
            invocation.summarize("The rejected records, and the reasons, are in " + report.rejects() + ".");
        }
        invocation.summarize(report.target() + ": " + counts.inserted() + " inserted, " + counts.updated()
                + " updated, " + counts.unmatched() + " unmatched, " + counts.rejected() + " rejected (" + duration()
                + ", backend " + report.backend() + (report.atomic() ? ", all or nothing)." : ", separate commits)."));
        invocation.summarize("Exported " + counts.written() + " records.");
    }

    private void printJson(Map<String, ?> fields) {
        invocation.report(fields);
        invocation.report(Map.of("seconds", Math.round(seconds * 1000) / 1000.0));
    }

    private void plan(Plan plan, String backend) {
        PrintWriter out = invocation.out();
        out.println("Source:      " + plan.source());
        out.println("Backend:     " + backend + ", up to " + plan.readers() + " at once");
        out.println("Consistency: " + plan.consistency());
        for (Plan.Transfer transfer : plan.transfers()) {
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

    private String duration() {
        return BigDecimal.valueOf(Math.round(seconds * 100), 2) + " s";
    }

    private static String size(long bytes) {
        int unit = Math.min(4, Math.max(0, Digits.count(bytes) - 1) / 3);
        return unit == 0
                ? bytes + " B"
                : BigDecimal.valueOf(bytes / Digits.powerOfTen(3 * unit - 1), 1) + " " + "kMGT".charAt(unit - 1) + "B";
    }
}
