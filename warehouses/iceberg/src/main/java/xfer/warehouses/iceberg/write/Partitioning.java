package xfer.warehouses.iceberg.write;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Types;
import xfer.api.XferException;
import xfer.values.text.Failures;
import xfer.values.text.Names;

/** What --partition-by asks of a table. */
public record Partitioning(List<Term> terms) {
    private static final Pattern CALL =
            Pattern.compile("(?s)(\\w+) *(?:\\[(\\d{1,9})])? *\\((?: *(\\d{1,9}) *,)?(.+?)(?:, *(\\d{1,9}) *)?\\)");
    private static final Pattern COMMA = Pattern.compile(",(?![^(]*\\))");

    /** The width is that of a truncation or the number of buckets, and otherwise 0. */
    record Term(String transform, int width, String column) {
        @Override
        public String toString() {
            return transform.equals("identity")
                    ? column
                    : transform + "(" + (width > 0 ? width + ", " : "") + column + ")";
        }
    }

    /** Takes the spellings of Spark, of Trino and of the specification. */
    public static Partitioning parse(String text) {
        List<Term> terms = COMMA.splitAsStream(text)
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .map(Partitioning::term)
                .toList();
        if (terms.isEmpty()) {
            throw XferException.usage("--partition-by needs a column.");
        }
        return new Partitioning(terms);
    }

    private static Term term(String text) {
        Matcher call = CALL.matcher(text);
        if (!call.matches()) {
            return new Term("identity", 0, text);
        }
        String transform = call.group(1).toLowerCase(Locale.ROOT).replaceFirst("(?<=year|month|day|hour)s$", "");
        List<Integer> widths = Stream.of(2, 3, 5)
                .flatMap(group -> Stream.ofNullable(call.group(group)))
                .map(Integer::parseInt)
                .toList();
        if (!transform.matches(widths.isEmpty() ? "identity|year|month|day|hour" : "bucket|truncate")
                || widths.size() > 1
                || widths.contains(0)) {
            throw XferException.usage(
                    "--partition-by does not take " + text
                            + ". Use a column, or year(COL), month(COL), day(COL), hour(COL), bucket(N, COL) or truncate(N, COL).");
        }
        return new Term(
                transform, widths.isEmpty() ? 0 : widths.get(0), call.group(4).strip());
    }

    /** That of a table. */
    public static Partitioning of(PartitionSpec spec) {
        return new Partitioning(spec.fields().stream()
                .filter(field -> !field.transform().isVoid())
                .map(field -> {
                    String[] parts = field.transform().toString().split("[\\[\\]]");
                    return new Term(
                            parts[0],
                            parts.length > 1 ? Integer.parseInt(parts[1]) : 0,
                            spec.schema().findColumnName(field.sourceId()));
                })
                .toList());
    }

    public PartitionSpec spec(Schema schema) {
        PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
        try {
            for (Term term : terms) {
                String column = Names.column("--partition-by", term.column(), schema.columns(), Types.NestedField::name)
                        .name();
                switch (term.transform()) {
                    case "year" -> spec.year(column);
                    case "month" -> spec.month(column);
                    case "day" -> spec.day(column);
                    case "hour" -> spec.hour(column);
                    case "bucket" -> spec.bucket(column, term.width());
                    case "truncate" -> spec.truncate(column, term.width());
                    default -> spec.identity(column);
                }
            }
            return spec.build();
        } catch (IllegalArgumentException | ValidationException e) {
            throw XferException.usage("--partition-by " + this + " does not fit the columns: " + Failures.reason(e));
        }
    }

    /** Fails unless the table is partitioned so. */
    public void requireOf(String table, PartitionSpec own) {
        if (!of(spec(own.schema())).equals(of(own))) {
            throw XferException.failed(
                    table + (own.isUnpartitioned() ? " has no partitions" : " is partitioned by " + of(own))
                            + ", and keeps that. Drop --partition-by, or load another table.");
        }
    }

    @Override
    public String toString() {
        return terms.stream().map(Term::toString).collect(joining(", "));
    }
}
