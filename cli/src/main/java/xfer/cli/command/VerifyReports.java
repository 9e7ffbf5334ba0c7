package xfer.cli.command;

import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.engine.operations.Report;
import xfer.engine.verify.Comparison;

/** The reports of verify. Differences go to standard output, and fail the run. */
record VerifyReports(Reports reports) {
    void verified(Report.Verified report) {
        Comparison.Findings found = report.findings();
        boolean equal = found.equal() && report.damage() == null;
        if (reports.json()) {
            reports.printJson(Map.of(
                    "backend",
                    found.backend(),
                    "equal",
                    equal,
                    "sourceRows",
                    found.sourceRows(),
                    "folderRows",
                    found.otherRows(),
                    "columns",
                    found.columns(),
                    "keys",
                    found.keys()));
        } else if (!equal && (report.damage() == null || !found.keys().isEmpty())) {
            print(found, report.place());
        }
        if (!equal) {
            throw failure(report.damage(), report.target() + " differs from " + report.source() + ".");
        }
        reports.say(report.target() + " equals " + report.source() + ": " + found.sourceRows() + " records ("
                + reports.duration() + ", backend " + found.backend() + ").");
    }

    void compared(Report.Compared report) {
        List<Comparison.Findings> differing =
                report.tables().stream().filter(table -> !table.equal()).toList();
        int faults = differing.size() + report.missing().size();
        int count = report.tables().size() + report.missing().size();
        long rows = report.tables().stream()
                .mapToLong(Comparison.Findings::sourceRows)
                .sum();
        if (reports.json()) {
            reports.printJson(Map.of(
                    "equal",
                    faults == 0 && report.damage() == null,
                    "rows",
                    rows,
                    "missing",
                    report.missing(),
                    "tables",
                    report.tables().stream()
                            .map(table -> new TreeMap<>(Map.of(
                                    "table",
                                    table.table(),
                                    "equal",
                                    table.equal(),
                                    "sourceRows",
                                    table.sourceRows(),
                                    "targetRows",
                                    table.otherRows(),
                                    "columns",
                                    table.columns(),
                                    "keys",
                                    table.keys())))
                            .toList()));
        } else {
            report.missing().forEach(table -> reports.invocation().out().println("Missing: " + table));
            differing.forEach(table -> print(table, Comparison.TARGET));
        }
        if (faults > 0 || report.damage() != null) {
            throw failure(
                    report.damage(),
                    report.other() + " differs from the source in " + faults + " of " + Reports.tables(count) + ".");
        }
        reports.say(report.other() + " equals the source: " + Reports.tables(count) + ", " + rows + " records ("
                + reports.duration() + ").");
    }

    private void print(Comparison.Findings found, String other) {
        PrintWriter out = reports.invocation().out();
        out.println(
                "Rows:    " + found.sourceRows() + " in " + found.table() + ", " + found.otherRows() + " in " + other);
        out.println("Columns: "
                + (found.columns().isEmpty()
                        ? "each has the same values, but in other rows"
                        : String.join(", ", found.columns())));
        found.keys().forEach(key -> out.println("Row:     " + key));
    }

    private XferException failure(@Nullable String damage, String difference) {
        reports.invocation().out().flush();
        return damage != null ? XferException.damaged(damage) : XferException.failed(difference);
    }
}
