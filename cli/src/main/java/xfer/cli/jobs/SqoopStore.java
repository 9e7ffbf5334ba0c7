package xfer.cli.jobs;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.cli.args.UserFiles;

/** Reads the jobs in Sqoop's own store, which is the script and the log of an HSQLDB database. */
public final class SqoopStore {
    private static final Pattern STATEMENT =
            Pattern.compile("(?:/\\*C\\d+\\*/)?(INSERT INTO|DELETE FROM) (?:PUBLIC\\.)?SQOOP_SESSIONS (.*)");
    private static final Pattern VALUE = Pattern.compile("'((?:[^']++|'')*+)'|\\bNULL\\b");
    private static final Pattern ESCAPE = Pattern.compile("\\\\u(\\p{XDigit}{4})");

    /** One setting of a job. Its kind tells Sqoop's options from Hadoop's. */
    record Property(String kind, String name) {}

    private SqoopStore() {}

    /** Each job's command line, by its name. The path is Sqoop's folder, or the store with or without its extension. */
    public static Map<String, List<String>> read(String named, Run run) {
        String path = named.replaceFirst("^jdbc:hsqldb:(file:)?([^;]*).*", "$2")
                .replaceFirst("\\.(script|properties|log)$", "");
        String base = Files.isDirectory(Path.of(path)) ? path + "/metastore.db" : path;
        Map<String, Map<Property, String>> jobs = new TreeMap<>();
        UserFiles.read("Sqoop's store", base + ".script").lines().forEach(line -> apply(line, jobs));
        // A metastore that is running, or was killed, has its latest changes only in the log.
        if (Files.exists(Path.of(base + ".log"))) {
            UserFiles.read("Sqoop's store", base + ".log").lines().forEach(line -> apply(line, jobs));
        }
        jobs.values().removeIf(Map::isEmpty);
        if (jobs.isEmpty()) {
            throw XferException.failed(base + ".script holds no Sqoop jobs.");
        }
        Map<String, List<String>> lines = new TreeMap<>();
        jobs.forEach((name, properties) -> lines.put(name, new SqoopJob(name, properties).words(run)));
        return lines;
    }

    /** A row is a job's name, a property's name, its value and its kind. */
    private static void apply(String line, Map<String, Map<Property, String>> jobs) {
        Matcher statement = STATEMENT.matcher(line.strip());
        if (!statement.matches()) {
            return;
        }
        List<String> row = VALUE.matcher(statement.group(2))
                .results()
                .map(value -> ESCAPE.matcher(
                                requireNonNullElse(value.group(1), "").replace("''", "'"))
                        .replaceAll(code ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16)))))
                .toList();
        if (row.size() != 4) {
            throw XferException.failed(
                    "Sqoop's store has a line that is cut short. Shut its metastore down, and try again.");
        }
        Map<Property, String> properties = jobs.computeIfAbsent(row.get(0), name -> new HashMap<>());
        if (statement.group(1).startsWith("INSERT")) {
            properties.put(new Property(row.get(3), row.get(1)), row.get(2));
        } else {
            properties.remove(new Property(row.get(3), row.get(1)));
        }
    }
}
