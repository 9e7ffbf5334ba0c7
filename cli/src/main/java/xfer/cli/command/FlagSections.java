package xfer.cli.command;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.OptionSpec;

/** Lists a tool's flags under headings, those that most runs need first. */
final class FlagSections {
    /** In the order shown. A flag goes to the first whose pattern has its name, and otherwise to OTHER. */
    private enum Section {
        ENDS(
                "Sources and targets",
                "connect|to|to-.*|username|P|password-file|table|columns|where|query|split-by|(target|warehouse|export|delete-target)-dir"
                        + "|append|num-mappers|(exclude-)?tables|update-(key|mode)|replace|create-table|onto|new-data|outdir|format|create|exec|list|show|delete"),
        FORMATS(
                "Formats and types",
                "as-.*|compress.*|sqoop-types|map-column-(java|sql)|snake-case|(class|package)-name|jar-file|writable"),
        TEXT("Delimited text", ".*(-by|-string|delimiters|header|encoding)|sqoop-text|hive-.*delims.*"),
        RECURRING(
                "Increments and merges",
                "incremental|check-column|last-value|merge-key|delete-missing|tables-file|max-wait|overlap"),
        OTHER("Other flags", ""),
        ICEBERG("Iceberg", "iceberg-.*"),
        HADOOP(
                "Hadoop",
                "D|conf|fs|jt|libjars|files|archives|tokenCacheFile|principal|keytab|password-alias|backend|mapreduce-.*|cluster-.*"),
        HIVE("Hive", ".*(hive|hcatalog).*|hs2-.*|external-table-dir"),
        STORES("HBase and Accumulo", "(hbase|accumulo)-.*|column-family");

        private final String heading;
        private final String names;

        Section(String heading, String names) {
            this.heading = heading;
            this.names = names;
        }

        static Section of(OptionSpec option) {
            return Stream.of(values())
                    .filter(section ->
                            Stream.of(option.names()).anyMatch(name -> name.matches("--?(" + section.names + ")")))
                    .findFirst()
                    .orElse(OTHER);
        }
    }

    private FlagSections() {}

    static String render(Help help) {
        return help.commandSpec().options().stream()
                .filter(option -> !option.hidden())
                .collect(groupingBy(Section::of, TreeMap::new, toList()))
                .entrySet()
                .stream()
                .map(section -> section.getKey().heading + ":\n" + help.optionListExcludingGroups(section.getValue()))
                .collect(joining("\n"));
    }
}
