package xfer.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import xfer.api.XferException;
import xfer.api.database.Description;
import xfer.api.file.Layout;
import xfer.api.file.Storage;
import xfer.cli.handoff.HadoopSetup;
import xfer.cli.handoff.JobJar;
import xfer.codegen.Codegen;
import xfer.engine.operations.Describe;
import xfer.engine.operations.Report;
import xfer.engine.schemas.ReadRequest;

@Command(
        name = "codegen",
        header = "Write a Java class for a table's rows, and a DAO for it.",
        description = {
            "",
            "  xfer codegen --connect mysql://me@host/shop -P --table orders --package-name shop.db --outdir src",
            ""
        })
public final class CodegenCommand implements Tool {
    @Mixin
    ConnectionOptions connection;

    @Mixin
    SourceOptions source;

    @Option(
            names = "--class-name",
            paramLabel = "NAME",
            description = "The record's class, with its package. Default: the table's name.")
    @Nullable
    String className;

    @Option(
            names = "--package-name",
            paramLabel = "NAME",
            description = "The package, if the class is named for the table.")
    @Nullable
    String packageName;

    @Option(
            names = "--outdir",
            paramLabel = "DIR",
            description = "Root folder of the sources. Default: the current one.")
    String sources = ".";

    @Option(
            names = "--bindir",
            paramLabel = "DIR",
            description = "Compile the classes into this folder, and into a jar there. Needs a JDK.")
    @Nullable
    String binaries;

    @Option(
            names = "--map-column-java",
            paramLabel = "COL=TYPE,...",
            description = "Give columns other Java types, such as price=String.")
    @Nullable
    String javaTypes;

    @Option(names = "--writable", description = "Implement Hadoop's Writable and DBWritable, to read SequenceFiles.")
    boolean writable;

    @Option(names = "--sqoop-types", description = "With --writable, match files that have Sqoop's types.")
    boolean sqoopTypes;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        Describe describe = new Describe(
                source.request(connection, sources, new ReadRequest.Typing(TransferOptions.pairs(javaTypes), false)),
                Layout.of(writable ? "sequence" : "text", null, "UTC", sqoopTypes));
        Description description =
                ((Report.Described) invocation.perform(connection.request(describe), false)).description();
        List<Path> files = new Codegen(className, packageName, writable).write(description, Path.of(sources));
        files.forEach(file -> invocation.summarize("Wrote " + file.normalize()));
        if (binaries != null) {
            invocation.summarize("Wrote " + compile(files, Files.createDirectories(Path.of(binaries))));
        }
    }

    /** Returns the jar. */
    private Path compile(List<Path> files, Path folder) throws IOException {
        Path javac = HadoopSetup.program("javac")
                .orElseThrow(() -> XferException.failed(
                        "The sources are written, but --bindir needs a JDK, and there is no javac. Set JAVA_HOME."));
        List<String> command = new ArrayList<>(List.of(
                javac.toString(),
                "-J-XX:TieredStopAtLevel=1",
                "-proc:none",
                "-d",
                folder.toAbsolutePath().toString(),
                "-cp",
                writable ? String.join(File.pathSeparator, JobJar.unpack().classPath()) : folder.toString()));
        files.forEach(file -> command.add(file.toAbsolutePath().toString()));
        ProcessBuilder builder = HadoopSetup.child(command).redirectErrorStream(true);
        Process compiler = builder.start();
        String said = new String(compiler.getInputStream().readAllBytes(), UTF_8);
        if (compiler.onExit().join().exitValue() != 0) {
            throw XferException.failed(
                    javac + " failed: " + said.lines().findFirst().orElse(""), new IOException(said));
        }
        List<String> classes = files.stream()
                .map(file -> Path.of(sources)
                        .toAbsolutePath()
                        .relativize(file.toAbsolutePath())
                        .toString()
                        .replaceFirst("\\.java$", ".class"))
                .toList();
        Path jar = folder.resolve(Storage.name(classes.get(0)).replaceFirst("\\.class$", ".jar"));
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (String name : classes) {
                out.putNextEntry(new JarEntry(name));
                Files.copy(folder.resolve(name), out);
            }
        }
        return jar;
    }
}
