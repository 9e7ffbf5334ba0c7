package xfer.cli.command;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.database.Endpoint;
import xfer.api.file.Mark;
import xfer.cli.args.Logins;
import xfer.cli.args.UserFiles;
import xfer.cli.handoff.SqoopSite;
import xfer.cli.jobs.JobLine;
import xfer.cli.jobs.SqoopStore;
import xfer.engine.jobs.JobStore;
import xfer.engine.jobs.Lease;
import xfer.engine.jobs.SavedJob;
import xfer.engine.operations.Report;
import xfer.values.text.JdbcUrls;
import xfer.values.text.Lists;

@Command(
        name = "job",
        header = "Save a command under a name, and run it again and again.",
        description = {
            "",
            "  xfer job --create daily -- import --connect @shop --table orders --incremental changes",
            "  xfer job --exec daily",
            ""
        })
public final class JobCommand implements Tool {
    @Option(names = "--create", paramLabel = "NAME", description = "Save the command that follows \"-- \".")
    @Nullable
    String create;

    @Option(
            names = "--exec",
            paramLabel = "NAME",
            description = "Run a job. Flags after \"--\" replace the saved ones.")
    @Nullable
    String exec;

    @Option(names = "--list", description = "Print the names of the jobs.")
    boolean list;

    @Option(names = "--show", paramLabel = "NAME", description = "Print a job's flags and its last value.")
    @Nullable
    String show;

    @Option(names = "--delete", paramLabel = "NAME", description = "Remove a job.")
    @Nullable
    String delete;

    @Option(names = "--import-sqoop", description = "Take over the jobs of Sqoop's store, with their last values.")
    boolean importSqoop;

    @Parameters(
            arity = "0..1",
            paramLabel = "STORE",
            description = "Sqoop's store, for --import-sqoop. Default: ~/.sqoop.")
    @Nullable
    String sqoopStore;

    @Option(
            names = "--meta-connect",
            paramLabel = "URL",
            description = "Keep jobs in this database. Default: ~/.xfer/jobs.db.")
    @Nullable
    String url;

    @Option(names = "--meta-username", paramLabel = "USER", description = "Its user.")
    @Nullable
    String user;

    @Option(names = "--meta-password", paramLabel = "TEXT", description = "Its password. Default: XFER_META_PASSWORD.")
    @Nullable
    String password;

    @Option(names = "-D", paramLabel = "NAME=VALUE", description = "A Hadoop property for the job.")
    List<String> properties = new ArrayList<>();

    private List<String> command = List.of();

    @Override
    public List<String> claim(List<String> words) {
        int dashes = words.indexOf("--");
        command = dashes < 0 ? List.of() : words.subList(dashes + 1, words.size());
        return dashes < 0 ? words : words.subList(0, dashes);
    }

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        if (Stream.of(create != null, exec != null, list, show != null, delete != null, importSqoop)
                                .filter(given -> given)
                                .count()
                        != 1
                || (sqoopStore != null && !importSqoop)) {
            throw XferException.usage(
                    "Give one of --create, --exec, --list, --show, --delete and --import-sqoop. A job's own command follows \"-- \".");
        }
        Run run = invocation.run();
        try (JobStore store = JobStore.open(Invocation.plugins(), endpoint())) {
            if (create != null) {
                store.create(
                        create,
                        JobLine.of(withProperties(command), Tools::commandLine, run)
                                .withoutSecrets(run)
                                .words());
            } else if (exec != null) {
                execute(store, exec, invocation);
            } else if (show != null) {
                show(store.read(show), invocation.out());
            } else if (delete != null) {
                store.delete(delete);
            } else if (importSqoop) {
                takeOver(store, invocation);
            } else {
                invocation.out().println("Available jobs:");
                store.names().forEach(name -> invocation.out().println("  " + name));
            }
        }
    }

    private List<String> withProperties(List<String> words) {
        return Stream.concat(
                        words.stream(),
                        properties.stream().filter(SqoopSite::mayPassOn).map(property -> "-D" + property))
                .toList();
    }

    private Endpoint endpoint() throws IOException {
        if (url != null && url.startsWith("jdbc:hsqldb:hsql")) {
            throw XferException.usage(
                    "That is Sqoop's metastore. Take over its files with xfer job --import-sqoop, and share jobs through a database with --meta-connect.");
        }
        if (url != null) {
            return Logins.endpoint(url, user, password, "XFER_META_PASSWORD", null, Map.of());
        }
        Path folder = Files.createDirectories(
                UserFiles.home().resolve(".xfer"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Path file = folder.resolve("jobs.db");
        Files.newByteChannel(
                        file,
                        Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))
                .close();
        return JdbcUrls.endpoint("jdbc:sqlite:" + file, null, null, null, Map.of());
    }

    private void execute(JobStore store, String name, Invocation invocation) throws SQLException, IOException {
        try (Lease lease = store.lease(name)) {
            List<String> words = store.read(name).words();
            JobLine saved = new JobLine(words.get(0), words.subList(1, words.size()));
            JobLine typed = JobLine.of(
                    withProperties(Lists.concat(List.of(saved.tool()), command)), Tools::commandLine, invocation.run());
            invocation.dispatch(saved.overriddenBy(typed).words(), (request, engine) -> {
                Report report = engine.perform(request.with(lease.begin(
                        request.operation(), typed.value("--last-value").isPresent())));
                lease.end(report);
                return report;
            });
        }
    }

    private static void show(SavedJob job, PrintWriter out) {
        JobLine line = new JobLine(
                job.words().get(0), job.words().subList(1, job.words().size()));
        List<Mark> marks = job.progress().marks();
        out.println("Job: " + job.name());
        out.println("Tool: " + line.tool());
        out.println("Options:");
        line.flags().stream()
                .filter(flag -> !flag.startsWith("--last-value="))
                .forEach(flag -> out.println("  " + flag.replaceFirst("=", " ")));
        (marks.isEmpty()
                        ? line.value("--last-value").stream()
                        : marks.stream().flatMap(mark -> Stream.ofNullable(mark.lastValue())))
                .forEach(value -> out.println("incremental.last.value = " + value));
    }

    /** Copies Sqoop's saved jobs into xfer's store. A job that xfer has already is left alone, since its mark may have moved on. */
    private void takeOver(JobStore store, Invocation invocation) throws SQLException {
        Run run = invocation.run();
        List<String> present = store.names();
        List<String> failures = new ArrayList<>();
        for (Map.Entry<String, List<String>> job : SqoopStore.read(
                        requireNonNullElse(sqoopStore, UserFiles.home() + "/.sqoop"), run)
                .entrySet()) {
            List<String> words = job.getValue();
            try {
                Set<String> known = Tools.commandLine(words.get(0))
                        .getCommandSpec()
                        .optionsMap()
                        .keySet();
                if (!present.contains(job.getKey())) {
                    store.create(
                            job.getKey(),
                            JobLine.of(
                                            words.stream()
                                                    .filter(word -> !word.startsWith("--num-mappers=")
                                                            || known.contains("--num-mappers"))
                                                    .toList(),
                                            Tools::commandLine,
                                            run)
                                    .withoutSecrets(run)
                                    .words());
                }
                invocation
                        .out()
                        .println(job.getKey() + (present.contains(job.getKey()) ? ": kept as it is" : ": taken over"));
            } catch (XferException e) {
                failures.add(job.getKey() + ": " + e.getMessage());
            }
        }
        if (!failures.isEmpty()) {
            throw XferException.failed("Some jobs were not taken over. " + String.join(" ", failures));
        }
    }
}
