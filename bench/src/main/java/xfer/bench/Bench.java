package xfer.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import xfer.testkit.Cluster;
import xfer.testkit.Programs;
import xfer.testkit.Server;
import xfer.testkit.Xfer;
import xfer.values.process.Threads;

/** Runs each case's contenders in turn, checks that their results agree, and prints medians and ratios as a table. */
public final class Bench {
    private static final String JVM = Xfer.root() + "/cli/src/main/sh/xfer-jvm";
    private static final String NATIVE = Xfer.root() + "/cli/target/xfer";
    /** A program that takes longer runs once: its noise is small beside its time. */
    private static final double SLOW_SECONDS = 4;
    /** A cluster's first jobs are slower than the rest. */
    private static final double SLOW_SECONDS_ON_CLUSTER = 20;

    private static final int POLL_MILLIS = 50;

    private record Sample(double seconds, double processorSeconds, long peakKilobytes, long bytes) {}

    private final Path work;
    private final int runs;
    private final boolean withNative;

    private Bench(Path work, int runs, boolean withNative) {
        this.work = work;
        this.runs = runs;
        this.withNative = withNative;
    }

    public static void main(String[] args) throws IOException, SQLException {
        int runs = 3;
        int rows = 3_000_000;
        boolean withNative = true;
        Pattern wanted = Pattern.compile("");
        for (Iterator<String> rest = List.of(args).iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            switch (argument) {
                case "--runs" -> runs = Integer.parseInt(rest.next());
                case "--rows" -> rows = Integer.parseInt(rest.next());
                case "--jvm-only" -> withNative = false;
                default -> wanted = Pattern.compile(argument);
            }
        }
        Path work = Files.createTempDirectory("xfer-bench");
        System.out.println(
                "| Case | Seconds | Peak MB | Times as fast as | JVM build: against the first peer | Its peak MB | Processor seconds: xfer, then each peer |");
        System.out.println("|---|--:|--:|---|--:|--:|---|");
        try {
            for (Case each : new Cases(work, rows, withNative ? NATIVE : JVM).all(wanted)) {
                if (wanted.matcher(each.name()).find()) {
                    new Bench(work, runs, withNative).run(each);
                }
            }
            if (wanted.matcher(Matrix.NAME).find()) {
                new Matrix(work, withNative ? NATIVE : JVM, rows).print();
            }
            if (wanted.matcher(FollowCase.NAME).find()) {
                System.out.println("\n" + FollowCase.run(work, withNative ? NATIVE : JVM, rows));
            }
        } finally {
            Programs.deleteTree(work);
        }
    }

    private void run(Case each) throws IOException, SQLException {
        each.prepare().run();
        List<Case.Contender> builds = new ArrayList<>();
        if (withNative) {
            builds.add(new Case.Contender("xfer native", Cases.words(NATIVE, each.xferArguments()), true));
        }
        builds.add(new Case.Contender("xfer JVM", Cases.words(JVM, each.xferArguments()), true));
        Map<Case.Contender, List<Sample>> samples = new LinkedHashMap<>();
        Map<String, String> digests = new LinkedHashMap<>();
        boolean onCluster = each.name().startsWith("cluster");
        double slow = onCluster ? SLOW_SECONDS_ON_CLUSTER : SLOW_SECONDS;
        if (onCluster) { // the child JVM's first run records its classes for the later ones
            each.reset().run();
            time(builds.get(0), true);
        }
        for (int round = 0; round < runs; round++) {
            for (Case.Contender contender :
                    Stream.concat(builds.stream(), each.peers().stream()).toList()) {
                if (round > 0 && requireNonNull(samples.get(contender)).get(0).seconds() > slow) {
                    continue;
                }
                each.reset().run();
                samples.computeIfAbsent(contender, key -> new ArrayList<>()).add(time(contender, onCluster));
                if (round == 0 && contender.comparable()) {
                    digests.put(contender.name(), each.digest().of(Files.readString(work.resolve("stdout"))));
                }
            }
        }
        if (Set.copyOf(digests.values()).size() != 1) {
            throw new IllegalStateException(each.name() + ": the results differ: " + digests);
        }
        Sample own = median(requireNonNull(samples.get(builds.get(0))));
        Sample jvm = median(requireNonNull(samples.get(builds.get(builds.size() - 1))));
        List<Sample> peers = each.peers().stream()
                .map(peer -> median(requireNonNull(samples.get(peer))))
                .toList();
        boolean inContainers = each.name().endsWith("yarn"); // whose memory cannot be seen from here
        System.out.printf(
                Locale.ROOT,
                "| %s | %.3f | %s | %s | %.2fx | %s | %s |%n",
                each.name(),
                own.seconds(),
                inContainers ? "" : own.peakKilobytes() / 1024,
                IntStream.range(0, peers.size())
                        .mapToObj(i -> against(each, own, each.peers().get(i).name(), peers.get(i)))
                        .collect(joining(", ")),
                peers.get(0).seconds() / jvm.seconds(),
                inContainers ? "" : jvm.peakKilobytes() / 1024,
                onCluster
                        ? ""
                        : Stream.concat(Stream.of(own), peers.stream())
                                .map(sample -> String.format(Locale.ROOT, "%.2f", sample.processorSeconds()))
                                .collect(joining(", ")));
    }

    /** Spark is the peer for the size of Parquet files too, Sqoop for that of compressed ones, and xfer on other input the one for memory. */
    private static String against(Case each, Sample own, String name, Sample peer) {
        return String.format(Locale.ROOT, "%.2fx %s", peer.seconds() / own.seconds(), name)
                + (name.equals("Spark") || (name.equals("Sqoop") && each.name().endsWith("gzip"))
                        ? String.format(Locale.ROOT, " (%.0f%% of its size)", 100.0 * own.bytes() / peer.bytes())
                        : name.equals(Cases.TENTH) ? " (" + peer.peakKilobytes() / 1024 + " MB)" : "");
    }

    /** The middle time, with the highest memory. */
    private static Sample median(List<Sample> samples) {
        Sample middle = samples.stream()
                .sorted(Comparator.comparingDouble(Sample::seconds))
                .toList()
                .get(samples.size() / 2);
        return new Sample(
                middle.seconds(),
                middle.processorSeconds(),
                samples.stream().mapToLong(Sample::peakKilobytes).max().orElseThrow(),
                middle.bytes());
    }

    private Sample time(Case.Contender contender, boolean onCluster) throws IOException {
        Programs.run("sync"); // so that nobody pays for the last contender's unwritten pages
        ProcessBuilder builder = new ProcessBuilder(
                        Cases.words("/usr/bin/time", "-f", "%U %S %M", "-o", "usage", contender.command()))
                .directory(work.toFile())
                .redirectOutput(work.resolve("stdout").toFile())
                .redirectError(work.resolve("stderr").toFile());
        builder.environment()
                .putAll(Map.of(
                        "TZ",
                        "UTC",
                        "XFER_HOME",
                        Xfer.root() + "/cli/target",
                        "AWS_EC2_METADATA_DISABLED",
                        "true",
                        "PGPASSWORD",
                        Server.PASSWORD,
                        "MYSQL_PWD",
                        Server.PASSWORD));
        if (onCluster) {
            builder.environment()
                    .put(
                            "HADOOP_CONF_DIR",
                            Cluster.shared(false).configuration().toString());
        }
        long started = System.nanoTime();
        Process process = builder.start();
        long largestChild = onCluster ? largestBelow(process) : 0;
        int exit = process.onExit().join().exitValue();
        double seconds = (System.nanoTime() - started) / 1e9;
        if (exit != 0) {
            throw new IOException(contender + " failed:\n" + Files.readString(work.resolve("stderr")));
        }
        long bytes = 0;
        for (Path file : Digests.dataFiles(work.resolve("out"))) {
            bytes += Files.size(file);
        }
        String[] usage = Files.readString(work.resolve("usage")).strip().split(" ");
        return new Sample(
                seconds,
                Double.parseDouble(usage[0]) + Double.parseDouble(usage[1]),
                Math.max(largestChild, Long.parseLong(usage[2])),
                bytes);
    }

    /** Waits for the process, and returns the highest peak among its descendants. xfer does not wait for its child JVM to exit, so time misses that one. */
    private static long largestBelow(Process process) {
        long kilobytes = 0;
        for (; process.isAlive(); Threads.sleep(POLL_MILLIS)) {
            kilobytes = Math.max(
                    kilobytes,
                    process.descendants().mapToLong(Bench::peak).max().orElse(0));
        }
        return kilobytes;
    }

    private static long peak(ProcessHandle process) {
        try {
            return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
                    .filter(line -> line.startsWith("VmHWM"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException ended) {
            return 0;
        }
    }
}
