package xfer.engine.verify;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.TableSchema;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Pipeline;
import xfer.engine.pipeline.ReadTransaction;

/** Both sides are summed up by the tasks of one plan. If the sums differ, further passes find keys and their values. */
public record Comparison(Engine engine, ReadTransaction reading, Sides sides) {
    private static final int SEARCHED_BUCKETS = 3;
    private static final int SHOWN_KEYS = 5;
    private static final String DIFFERS = " differs";

    /**
     * How the sides compare.
     *
     * @param columns those that differ
     * @param keys some rows that differ, each with what is wrong
     */
    public record Findings(
            String backend, boolean equal, long sourceRows, long folderRows, List<String> columns, List<String> keys) {}

    private record Digests(Digester.Digest source, Digester.Digest folder, String backend) {}

    public Findings run() {
        Digests all = digest(List.of(), List.of());
        List<Integer> buckets = differing(all.source().buckets(), all.folder().buckets());
        return new Findings(
                all.backend(),
                buckets.isEmpty() && all.source().rows() == all.folder().rows(),
                all.source().rows(),
                all.folder().rows(),
                differing(all.source().columns(), all.folder().columns()).stream()
                        .map(sides.table().schema().names()::get)
                        .toList(),
                buckets.isEmpty()
                        ? List.of()
                        : differences(buckets.stream().limit(SEARCHED_BUCKETS).toList()));
    }

    private Digests digest(List<Integer> listedBuckets, List<String> shownKeys) {
        TableSchema schema = sides.table().schema();
        List<Integer> key = schema.names().containsAll(schema.primaryKey())
                ? schema.primaryKey().stream().map(schema.names()::indexOf).toList()
                : List.of();
        DigestSink sink =
                new DigestSink(new DigestSink.Writes(schema.columns(), sides.layout(), key, listedBuckets, shownKeys));
        Pipeline.Result<Digester.Digest> sums = new Pipeline<Digester.Digest>(
                        engine, reading, "verify " + schema.name())
                .join(sides.table(), sink)
                .join(sides.folder(), sink)
                .run();
        return new Digests(sums.sinks().get(0).receipt(), sums.sinks().get(1).receipt(), sums.backend());
    }

    private static List<Integer> differing(List<Long> one, List<Long> other) {
        return IntStream.range(0, one.size())
                .filter(i -> !one.get(i).equals(other.get(i)))
                .boxed()
                .toList();
    }

    private List<String> differences(List<Integer> buckets) {
        Digests listed = digest(buckets, List.of());
        Map<String, Long> source = listed.source().keys();
        Map<String, Long> folder = listed.folder().keys();
        Map<String, String> findings = new LinkedHashMap<>();
        Stream.concat(source.keySet().stream(), folder.keySet().stream())
                .filter(key -> !Objects.equals(source.get(key), folder.get(key)))
                .distinct()
                .limit(SHOWN_KEYS)
                .forEach(key -> findings.put(key, finding(source.get(key), folder.get(key))));
        List<String> changed = findings.keySet().stream()
                .filter(key -> DIFFERS.equals(findings.get(key)))
                .toList();
        Digests shown = changed.isEmpty() ? listed : digest(buckets, changed);
        return findings.entrySet().stream()
                .map(finding -> finding.getKey()
                        + finding.getValue()
                        + values(
                                shown.source().cells().get(finding.getKey()),
                                shown.folder().cells().get(finding.getKey())))
                .toList();
    }

    private static String finding(@Nullable Long source, @Nullable Long folder) {
        if (source == null || folder == null) {
            return folder == null ? " is not in the folder" : " is only in the folder";
        }
        return folder == 2 * source ? " is doubled" : DIFFERS;
    }

    private String values(@Nullable List<String> source, @Nullable List<String> folder) {
        List<String> columns = sides.table().schema().names();
        return source == null || folder == null || source.equals(folder)
                ? ""
                : IntStream.range(0, columns.size())
                        .filter(i -> !source.get(i).equals(folder.get(i)))
                        .mapToObj(i -> columns.get(i) + " is " + source.get(i).split(" ", 2)[1] + " in the source and "
                                + folder.get(i).split(" ", 2)[1] + " in the folder")
                        .collect(joining("; ", ": ", ""));
    }
}
