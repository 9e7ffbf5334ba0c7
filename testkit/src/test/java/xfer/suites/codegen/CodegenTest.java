package xfer.suites.codegen;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import java.io.ByteArrayOutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.sql.Connection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.db.DBConfiguration;
import org.apache.hadoop.mapreduce.lib.db.DBInputFormat;
import org.apache.hadoop.mapreduce.lib.db.DBOutputFormat;
import org.apache.hadoop.mapreduce.lib.db.DBWritable;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.InverseMapper;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import xfer.suites.support.EveryDatabaseTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Server;

/** Compiles the generated classes, and runs them against the server. */
@Tag("process")
class CodegenTest extends EveryDatabaseTest {
    /** Compiles a program beside the generated sources, with warnings as errors, and returns what it answers. */
    @SuppressWarnings("unchecked")
    private Object run(String body) throws Exception {
        write(
                "src/Program.java",
                "public class Program implements java.util.function.Function<java.sql.Connection, Object> { public Object apply(java.sql.Connection c) { try { "
                        + body + " } catch (java.sql.SQLException e) { throw new IllegalStateException(e); } } }");
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        Stream<String> sources =
                Output.tree(dir.resolve("src")).keySet().stream().map(name -> dir + "/src/" + name);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                errors,
                                Stream.concat(
                                                Stream.of(
                                                        "-Xlint:all",
                                                        "-Werror",
                                                        "-proc:none",
                                                        "-encoding",
                                                        "US-ASCII",
                                                        "-cp",
                                                        dir + "/src"),
                                                sources)
                                        .toArray(String[]::new)))
                .as(errors::toString)
                .isZero();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {dir.resolve("src").toUri().toURL()})) {
            return ((Function<Connection, Object>)
                            loader.loadClass("Program").getConstructor().newInstance())
                    .apply(db.connection());
        }
    }

    @Test
    void theDaoReadsAndWritesRows() throws Exception {
        db.execute("CREATE TABLE employees (emp_no int, site varchar(5), salary decimal(9,2), photo " + binaryType()
                + ", tag " + (dbms == Dbms.POSTGRESQL ? "jsonb" : "text")
                + ", twice int GENERATED ALWAYS AS (emp_no * 2) STORED, PRIMARY KEY (emp_no, site))");
        xfer.run(
                        "codegen",
                        db.login(),
                        "--table",
                        "employees",
                        "--outdir",
                        "src",
                        "--package-name",
                        "hr.db",
                        "--map-column-java",
                        "emp_no=Long")
                .succeeded();
        assertThat(run("""
            var dao = new hr.db.employeesDao(c);
            var all = new java.util.ArrayList<hr.db.employees>();
            for (long id = 1; id <= 1500; id++) {
                var row = new hr.db.employees();
                row.set_emp_no(id);
                row.set_site("a");
                all.add(row);
            }
            c.setAutoCommit(false);
            dao.insert(all.get(0));
            dao.insertAll(all.subList(1, all.size()));
            var first = dao.findByKey(1L, "a").orElseThrow();
            first.set_salary(new java.math.BigDecimal("1.25"));
            first.set_photo(new byte[] {1, 2});
            first.set_tag("[1]");
            boolean changed = dao.update(first) && dao.delete(2L, "a") && !dao.delete(2L, "a") && dao.findByKey(2L, "a").isEmpty();
            var again = dao.findByKey(1L, "a").orElseThrow();
            c.setAutoCommit(true);
            try (var rows = dao.streamAll()) {
                return changed + " " + (again.equals(first) && again.hashCode() == first.hashCode() && !again.equals(all.get(2))) + " " + rows.count() + " " + again;
            }"""))
                .isEqualTo("true true 1499 employees{emp_no=1, site=a, salary=1.25, photo=[1, 2], tag=[1], twice=2}");
    }

    @Test
    void anyNamesGiveCodeThatCompiles() throws Exception {
        List<String> names = List.of(
                "class",
                "a b",
                "ab",
                "größe",
                "1st",
                "Arrays",
                "java",
                "NAMES",
                "q\"\\u000a*/",
                "value",
                "«x.y»",
                "statement");
        String comment = "'ends */ here \\u000a @see'";
        db.execute("CREATE TABLE " + db.quote("String") + " ("
                + names.stream()
                        .map(name -> db.quote(name) + " bigint" + (dbms.mySqlFamily() ? " COMMENT " + comment : ""))
                        .collect(joining(", "))
                + ", PRIMARY KEY (statement)); INSERT INTO " + db.quote("String") + " VALUES ("
                + String.join(", ", range(1, names.size())) + ")"
                + (dbms == Dbms.POSTGRESQL ? "; COMMENT ON COLUMN \"String\".ab IS " + comment : ""));
        xfer.run("codegen", db.login(), "--table", "String", "--outdir", "src", "--package-name", "odd")
                .succeeded();
        xfer.run(
                        "codegen",
                        db.login(),
                        "--query",
                        "SELECT ab FROM " + db.quote("String") + " WHERE $CONDITIONS",
                        "--outdir",
                        "src")
                .succeeded();
        assertThat(
                        run(
                                "var row = new odd.StringDao(c).findByKey(12L).orElseThrow(); return row.get__class() + \" \" + row.get_ab_2() + \" \" + new QueryResultDao(c).streamAll().toList();"))
                .isEqualTo("1 3 [QueryResult{ab=3}]");
        assertThat(Files.readString(dir.resolve("src/odd/String.java")).contains("ends *&#47; here"))
                .isEqualTo(dbms != Dbms.SQLITE);
    }

    @Test
    void aWritableReadsSequenceFilesThroughHadoop() throws Exception {
        db.execute("CREATE TABLE t (id bigint PRIMARY KEY, price decimal(38,2), at " + timestampType()
                + ", day date, b " + binaryType() + ", note text);"
                + "INSERT INTO t VALUES (1, 1.25, '2024-05-01 10:00:00.123456', '1500-01-01', 'ab', 'é'); INSERT INTO t (id) SELECT n + 1 FROM "
                + db.series(40_000));
        xfer.run("codegen", db.login(), "--table", "t", "--class-name", "shop.Row", "--writable", "--bindir", "bin")
                .succeeded();
        importing(
                        "--table",
                        "t",
                        "-m",
                        "1",
                        "--class-name",
                        "shop.Row",
                        "--as-sequencefile",
                        "--compression-codec",
                        List.of("none", "deflate", "snappy", "bzip2").get(dbms.ordinal()))
                .succeeded();
        Configuration configuration = new Configuration();
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {dir.resolve("bin/Row.jar").toUri().toURL()},
                getClass().getClassLoader())) {
            configuration.setClassLoader(loader);
            try (SequenceFile.Reader reader = new SequenceFile.Reader(
                    configuration,
                    SequenceFile.Reader.file(new org.apache.hadoop.fs.Path(
                            Output.parts(out).get(0).toUri())))) {
                LongWritable key = new LongWritable();
                Writable row =
                        (Writable) reader.getValueClass().getConstructor().newInstance();
                reader.next(key, row);
                assertThat(row)
                        .hasToString(
                                "Row{id=1, price=1.25, at=2024-05-01 10:00:00.123456, day=1500-01-01, b=[97, 98], note=é}");
                while (reader.next(key, row)) {
                    assertThat(row.toString()).startsWith("Row{id=" + (key.get() + 1) + ",");
                }
                assertThat(key.get()).isEqualTo(40_000);
            }
        }
    }

    /** From xfer's files through a job to a table, and from that table through a job to files that xfer checks. */
    @Test
    void aWritableRunsInMapReduceJobs() throws Exception {
        assumeThat(dbms).isEqualTo(Dbms.POSTGRESQL);
        db.execute("""
                CREATE TABLE t (id bigint PRIMARY KEY, price decimal(38,2), at timestamp, day date, b bytea, note text, flag boolean, x float8);
                CREATE TABLE copy (LIKE t);
                INSERT INTO t VALUES (1, 1.25, '2024-05-01 10:00:00.123456', '2024-02-29', 'ab', 'é', true, 0.1);
                INSERT INTO t (id) SELECT generate_series(2, 1000)""");
        xfer.run("codegen", db.login(), "--table", "t", "--writable", "--bindir", "bin")
                .succeeded();
        importing("--table", "t", "--as-sequencefile").succeeded();
        Configuration configuration = new Configuration();
        configuration.set("hadoop.tmp.dir", dir + "/hadoop");
        configuration.set("mapreduce.jobtracker.staging.root.dir", dir + "/hadoop");
        configuration.setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 50);
        DBConfiguration.configureDB(
                configuration,
                "org.postgresql.Driver",
                db.server().url(dbms.scheme(), db.name()),
                Server.USER,
                Server.PASSWORD);
        ClassLoader own = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {dir.resolve("bin/t.jar").toUri().toURL()}, own)) {
            Thread.currentThread().setContextClassLoader(loader);
            configuration.setClassLoader(loader);
            Job load = Job.getInstance(configuration);
            load.setInputFormatClass(SequenceFileInputFormat.class);
            SequenceFileInputFormat.setInputPaths(load, out.toUri().toString());
            load.setMapperClass(InverseMapper.class);
            load.setNumReduceTasks(0);
            DBOutputFormat.setOutput(load, "copy", 8);
            assertThat(load.waitForCompletion(false)).isTrue();
            assertSameLines(db.rows("TABLE copy"), db.rows("TABLE t"));

            Job unload = Job.getInstance(configuration);
            DBInputFormat.setInput(unload, loader.loadClass("t").asSubclass(DBWritable.class), "copy", null, "id", "*");
            unload.setOutputValueClass(loader.loadClass("t"));
            unload.setOutputFormatClass(SequenceFileOutputFormat.class);
            unload.getConfiguration()
                    .set(
                            SequenceFileOutputFormat.OUTDIR,
                            dir.resolve("unloaded").toUri().toString());
            assertThat(unload.waitForCompletion(false)).isTrue();
        } finally {
            Thread.currentThread().setContextClassLoader(own);
        }
        xfer.run("verify", db.login(), "--table", "t", "--target-dir", "unloaded")
                .succeeded();
    }
}
