package xfer.engine.verify;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.TableSchema;
import xfer.api.pipeline.Scan;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Pipeline;
import xfer.engine.pipeline.ReadTransaction;
import xfer.values.process.Threads;

/**
 * Both sides are summed up by tasks. If the sums differ, further passes find keys and their values.
 *
 * @param copy the database that holds the other sides; empty if those are files
 * @param place what the findings call the other side
 */
public record Comparison(Engine engine, ReadTransaction reading, Optional<ReadTransaction> copy, String place) {
    public static final String FOLDER = "the folder";
    public static final String TARGET = "the target";
    private static final int BUCKETS = 4096;
    private static final int SEARCHED_BUCKETS = 3;
    private static final int SHOWN_KEYS = 5;

    /** Each table whose keys are shown is read up to three more times. */
    private static final int SEARCHED_TABLES = 20;

    private static final String DIFFERS = " differs";

    /**
     * How the sides compare.
     *
     * @param columns those that differ
     * @param keys some rows that differ, each with what is wrong
     */
    public record Findings(
            String table,
            String backend,
            boolean equal,
            long sourceRows,
            long otherRows,
            List<String> columns,
            List<String> keys) {}

    private record Digests(Digester.Digest source, Digester.Digest other, String backend) {
        List<Integer> buckets() {
            return differing(source.buckets(), other.buckets());
        }
    }

    /** What a pass sums up, and what it lists. */
    private record Pass(int buckets, List<Integer> listedBuckets, List<String> shownKeys) {
        static Pass summing(int buckets) {
            return new Pass(buckets, List.of(), List.of());
        }
    }

    public List<Findings> run(List<Sides> tables) throws SQLException {
        // Thousands of sums for each of thousands of tables would not fit in memory.
        boolean alone = tables.size() == 1;
        List<Digests> sums = digest(tables, Pass.summing(alone ? BUCKETS : 1));
        List<Findings> findings = new ArrayList<>();
        int searched = 0;
        for (int i = 0; i < tables.size(); i++) {
            Sides sides = tables.get(i);
            Digests all = sums.get(i);
            TableSchema schema = sides.table().schema();
            findings.add(new Findings(
                    schema.name(),
                    all.backend(),
                    all.buckets().isEmpty()
                            && all.source().rows() == all.other().rows(),
                    all.source().rows(),
                    all.other().rows(),
                    differing(all.source().columns(), all.other().columns()).stream()
                            .map(schema.names()::get)
                            .toList(),
                    all.buckets().isEmpty() || ++searched > SEARCHED_TABLES
                            ? List.of()
                            : differences(
                                    sides,
                                    (alone ? all : digest(sides, Pass.summing(BUCKETS)))
                                            .buckets().stream()
                                                    .limit(SEARCHED_BUCKETS)
                                                    .toList())));
        }
        reading.verify();
        copy.orElse(ReadTransaction.NONE).verify();
        return findings;
    }

    private Digests digest(Sides sides, Pass pass) {
        return digest(List.of(sides), pass).get(0);
    }

    /** Folders are read by the same plan as their tables. Another database has a plan of its own, which runs at the same time. */
    private List<Digests> digest(List<Sides> tables, Pass pass) {
        String title =
                "verify " + (tables.size() == 1 ? tables.get(0).table().schema().name() : tables.size() + " tables");
        Pipeline<Digester.Digest> own = new Pipeline<>(engine, reading.continued(), title);
        Pipeline<Digester.Digest> other = copy.map(
                        second -> new Pipeline<Digester.Digest>(engine.ofTarget(), second.continued(), title))
                .orElse(own);
        tables.forEach(sides -> own.join(sides.table(), sink(sides, sides.table(), pass)));
        tables.forEach(sides -> other.join(sides.other(), sink(sides, sides.other(), pass)));
        List<Pipeline.Result<Digester.Digest>> results =
                Threads.map("xfer-verify", 2, Stream.of(own, other).distinct().toList(), Pipeline::run);
        List<Digester.Digest> sums = results.stream()
                .flatMap(result -> result.sinks().stream())
                .map(Pipeline.Committed::receipt)
                .toList();
        return IntStream.range(0, tables.size())
                .mapToObj(i -> new Digests(
                        sums.get(i), sums.get(tables.size() + i), results.get(0).backend()))
                .toList();
    }

    private static DigestSink sink(Sides sides, Scan side, Pass pass) {
        TableSchema schema = sides.table().schema();
        List<Integer> key = schema.names().containsAll(schema.primaryKey())
                ? schema.primaryKey().stream().map(schema.names()::indexOf).toList()
                : List.of();
        return new DigestSink(new DigestSink.Writes(
                sides.columns(side),
                sides.layout(),
                key,
                sides.meanings(),
                pass.buckets(),
                pass.listedBuckets(),
                pass.shownKeys()));
    }

    private static List<Integer> differing(List<Long> one, List<Long> other) {
        return IntStream.range(0, one.size())
                .filter(i -> !one.get(i).equals(other.get(i)))
                .boxed()
                .toList();
    }

    private List<String> differences(Sides sides, List<Integer> buckets) {
        Digests listed = digest(sides, new Pass(BUCKETS, buckets, List.of()));
        Map<String, Long> source = listed.source().keys();
        Map<String, Long> other = listed.other().keys();
        Map<String, String> findings = new LinkedHashMap<>();
        Stream.concat(source.keySet().stream(), other.keySet().stream())
                .filter(key -> !Objects.equals(source.get(key), other.get(key)))
                .distinct()
                .limit(SHOWN_KEYS)
                .forEach(key -> findings.put(key, finding(source.get(key), other.get(key))));
        List<String> changed = findings.keySet().stream()
                .filter(key -> DIFFERS.equals(findings.get(key)))
                .toList();
        Digests shown = changed.isEmpty() ? listed : digest(sides, new Pass(BUCKETS, buckets, changed));
        return findings.entrySet().stream()
                .map(finding -> finding.getKey()
                        + finding.getValue()
                        + values(
                                sides.table().schema().names(),
                                shown.source().cells().get(finding.getKey()),
                                shown.other().cells().get(finding.getKey())))
                .toList();
    }

    private String finding(@Nullable Long source, @Nullable Long other) {
        if (source == null || other == null) {
            return (other == null ? " is not in " : " is only in ") + place;
        }
        return other == 2 * source ? " is doubled" : DIFFERS;
    }

    private String values(List<String> columns, @Nullable List<String> source, @Nullable List<String> other) {
        return source == null || other == null || source.equals(other)
                ? ""
                : IntStream.range(0, columns.size())
                        .filter(i -> !source.get(i).equals(other.get(i)))
                        .mapToObj(i -> columns.get(i) + " is " + source.get(i).split(" ", 2)[1] + " in the source and "
                                + other.get(i).split(" ", 2)[1] + " in " + place)
                        .collect(joining("; ", ": ", ""));
    }
}
