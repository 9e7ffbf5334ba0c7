package xfer.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Programs;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** What is measured. Every program runs with its default flags, and writes to "out". */
final class Cases {
    static final String PEERS = System.getProperty("xfer.peers");

    static final String TENTH = "xfer on a tenth";

    private final String xfer;
    private final Path out;
    private final Tables tables;

    Cases(Path work, int rows, String xfer) {
        this.xfer = xfer;
        this.out = work.resolve("out");
        this.tables = new Tables(rows);
    }

    /** Lists among the items are spliced in. */
    static List<String> words(Object... items) {
        return Stream.of(items)
                .flatMap(item ->
                        item instanceof List<?> list ? words(list.toArray()).stream() : Stream.of(item.toString()))
                .toList();
    }

    List<Case> all(Pattern wanted) throws IOException, SQLException {
        List<Case> cases = new ArrayList<>();
        for (Dbms dbms : List.of(Dbms.POSTGRESQL, Dbms.MYSQL)) {
            cases.add(printing(dbms, "list-databases"));
            cases.add(printing(dbms, "list-tables"));
            cases.add(printing(dbms, "eval", "-e", "SELECT id, comment FROM small WHERE id = 1"));
            cases.add(text(dbms, "small"));
        }
        for (Dbms dbms : List.of(Dbms.POSTGRESQL, Dbms.MYSQL, Dbms.MARIADB)) {
            cases.add(text(dbms, "lineitem"));
        }
        for (String table : List.of("lineitem", "events", "wide", "documents")) {
            for (Dbms dbms : List.of(Dbms.POSTGRESQL, Dbms.MYSQL)) {
                if (!table.equals("lineitem")) {
                    cases.add(text(dbms, table));
                }
                cases.add(parquet(dbms, table));
            }
        }
        cases.addAll(exports().all());
        cases.addAll(new CopyCases(this, tables, out, xfer).all());
        cases.addAll(new MigrationCases(tables, xfer).all());
        for (String table : List.of("skewed", "textkey", "keyless", "joined", "quoted")) {
            cases.add(text(Dbms.POSTGRESQL, table));
            cases.add(text(Dbms.MYSQL, table));
        }
        cases.add(manyTables("text", "--as-textfile"));
        cases.add(manyTables("Parquet", "--as-parquetfile"));
        cases.addAll(new FormatCases(this, tables, out, xfer).all());
        cases.addAll(new SqliteCases(this, tables, out).all());
        cases.addAll(new FolderCases(this, tables, out, xfer).all());
        cases.addAll(new LakeCases(this, tables, out, xfer).all());
        cases.addAll(new StoreCases(this, tables, out, xfer).all());
        cases.addAll(new IcebergCases(this, tables, out, xfer).all());
        cases.addAll(new ResumeCases(this, tables, out, xfer).all());
        cases.addAll(new ChangeCases(this, tables, out).all(wanted));
        cases.add(codegen());
        cases.addAll(new HugeCases(this, tables, out, xfer).all());
        cases.addAll(new ClusterCases(this, tables, out, xfer).all());
        return cases;
    }

    ExportCases exports() {
        return new ExportCases(this, tables, out, xfer);
    }

    String url(Dbms dbms) {
        return tables.database(dbms)
                .server()
                .url(dbms.scheme(), tables.database(dbms).name());
    }

    List<String> login(Dbms dbms) {
        return List.of("--connect", url(dbms), "--username", Server.USER, "--password", Server.PASSWORD);
    }

    /** Sqoop has only Connector/J. */
    Case.Contender sqoop(Dbms dbms, String tool, Object... flags) {
        return new Case.Contender(
                "Sqoop",
                words(
                        PEERS + "/sqoop/sqoop",
                        tool,
                        "-Dorg.apache.sqoop.splitter.allow_text_splitter=true",
                        login(dbms == Dbms.MARIADB ? Dbms.MYSQL : dbms),
                        List.of(flags)),
                true);
    }

    /** Spark, writing a table to Parquet in four ranges of a key. */
    Case.Contender spark(Dbms dbms, String table, String key, int highest, String... partitionBy) {
        return new Case.Contender(
                "Spark",
                words(
                        PEERS + "/spark/spark-import",
                        "parquet",
                        url(dbms) + (dbms.mySqlFamily() ? "?useCursorFetch=true" : ""),
                        Server.USER,
                        Server.PASSWORD,
                        table,
                        key,
                        highest,
                        "out",
                        List.of(partitionBy)),
                true);
    }

    /** The database's own client, running these statements on one connection. */
    List<String> client(Dbms dbms, String... statements) {
        TestDatabase db = tables.database(dbms);
        return dbms == Dbms.POSTGRESQL
                ? words(
                        "psql",
                        "-X",
                        "-q",
                        postgresLogin(db),
                        db.name(),
                        Stream.of(statements).map(each -> List.of("-c", each)).toList())
                : words(
                        "mariadb",
                        "--no-defaults",
                        "-h127.0.0.1",
                        "-P" + db.server().port(),
                        "-u" + Server.USER,
                        db.name(),
                        "--local-infile",
                        "--quick",
                        "-N",
                        "-e",
                        String.join("; ", statements));
    }

    private static List<String> postgresLogin(TestDatabase db) {
        return words("-h", "127.0.0.1", "-p", db.server().port(), "-U", Server.USER);
    }

    private Case printing(Dbms dbms, String tool, String... flags) {
        return new Case(
                dbms.scheme() + " " + tool,
                () -> tables.load(dbms, "small"),
                () -> Programs.deleteTree(out),
                printed ->
                        printed.replaceAll("[ -]", "").lines().sorted().toList().toString(),
                List.of(sqoop(dbms, tool, List.of(flags))),
                words(tool, login(dbms), List.of(flags)));
    }

    private Case text(Dbms dbms, String table) {
        boolean postgres = dbms == Dbms.POSTGRESQL;
        boolean events = table.equals("events");
        // The events hold commas, and Sqoop can neither read nor split PostgreSQL's uuid unaided.
        List<String> flags = words(
                "--table",
                table,
                "--target-dir",
                "out",
                switch (table) {
                    case "events" -> List.of("--fields-terminated-by", "\\t");
                    case "keyless", "joined" -> List.of("--split-by", "id");
                    case "quoted" -> List.of("--optionally-enclosed-by", "\"", "--escaped-by", "\\\\");
                    default -> List.of();
                });
        List<String> sqoopOnly = events && postgres
                ? List.of("--map-column-java", "id=String,payload=String", "--split-by", "at")
                : events ? List.of("--split-by", "at") : List.of();
        Case.Contender own = postgres
                ? new Case.Contender(
                        "psql \\copy",
                        client(dbms, "\\copy " + (table.equals("joined") ? "(TABLE joined)" : table) + " TO out CSV"),
                        !events && !table.equals("quoted"))
                : new Case.Contender(
                        "mariadb --quick",
                        words("sh", "-c", "exec \"$@\" > out", "sh", client(dbms, "SELECT * FROM " + table)),
                        false);
        return new Case(
                dbms.scheme() + " " + table + " to text",
                () -> tables.load(dbms, table),
                () -> Programs.deleteTree(out),
                printed -> Digests.lines(out),
                // Sqoop's splitter for text doubles a row on MariaDB.
                Stream.concat(
                                Stream.of(
                                        new Case.Contender(
                                                "Sqoop",
                                                sqoop(dbms, "import", flags, sqoopOnly)
                                                        .command(),
                                                postgres || !table.equals("textkey")),
                                        own),
                                !postgres && table.equals("lineitem") ? Stream.of(mydumper(table)) : Stream.empty())
                        .toList(),
                words("import", login(dbms), flags));
    }

    /** Told to split the table among its four threads, which it does not do by itself. It writes INSERT statements. */
    private Case.Contender mydumper(String table) {
        TestDatabase db = tables.database(Dbms.MARIADB);
        return new Case.Contender(
                "mydumper",
                words(
                        "mydumper",
                        "-h",
                        "127.0.0.1",
                        "-P",
                        db.server().port(),
                        "-u",
                        Server.USER,
                        "-p",
                        Server.PASSWORD,
                        "-B",
                        db.name(),
                        "-T",
                        table,
                        "--rows",
                        tables.rows(table) / 4,
                        "-o",
                        "out"),
                false);
    }

    void prepareWith(Object... arguments) throws IOException {
        Xfer.in(requireNonNull(out.getParent())).as(xfer).run(arguments).succeeded();
    }

    /** Beside the database's own tool alone, since Sqoop compiles a class and starts a job for each table. */
    private Case manyTables(String format, String flag) {
        TestDatabase db = tables.database(Dbms.POSTGRESQL);
        List<String> importing =
                words("import-all-tables", login(Dbms.POSTGRESQL), "--schema", "many", flag, "--warehouse-dir");
        return new Case(
                "postgresql many tables to " + format,
                () -> {
                    tables.load(Dbms.POSTGRESQL, "many");
                    prepareWith(importing, "many-" + format);
                },
                // Moved, not deleted: ext4 with no journal steps over each inode that was just freed whenever it makes
                // a file.
                () -> {
                    if (Files.exists(out)) {
                        Files.move(out, out.resolveSibling("old-" + UUID.randomUUID()));
                    }
                },
                printed -> {
                    if (Output.names(out).size() != Tables.MANY_TABLES) {
                        throw new IOException("tables are missing");
                    }
                    return "a folder for each";
                },
                List.of(
                        new Case.Contender(
                                "pg_dump",
                                words(
                                        "pg_dump",
                                        postgresLogin(db),
                                        "-a",
                                        "-n",
                                        "many",
                                        "-Fd",
                                        "-Z0",
                                        "-j4",
                                        "-f",
                                        "out",
                                        db.name()),
                                false),
                        new Case.Contender(
                                "copying xfer's files and syncing",
                                words("sh", "-c", "cp -r many-" + format + " out && sync"),
                                false)),
                words(importing, "out"));
    }

    private Case codegen() {
        List<String> flags = words("--table", "small", "--outdir", "out");
        return new Case(
                "postgresql codegen",
                () -> tables.load(Dbms.POSTGRESQL, "small"),
                () -> Programs.deleteTree(out),
                printed -> Pattern.compile("get_\\w+")
                        .matcher(Files.readString(out.resolve("small.java")))
                        .results()
                        .map(MatchResult::group)
                        .distinct()
                        .sorted()
                        .toList()
                        .toString(),
                List.of(sqoop(Dbms.POSTGRESQL, "codegen", flags)),
                words("codegen", login(Dbms.POSTGRESQL), flags));
    }

    private Case parquet(Dbms dbms, String table) {
        boolean events = table.equals("events");
        // Spark splits only on numbers and dates.
        String source = events ? "(SELECT e.*, ascii(left(concat(id, ''), 1)) % 4 + 1 AS part FROM events e) s" : table;
        Case.Contender spark = spark(dbms, source, events ? "part" : "id", events ? 5 : tables.rows(table));
        String columns = events
                ? "id, epoch_us(\"at\"), epoch_us(seen), lat, lon, score::FLOAT, payload, note, amount::DECIMAL(30,4), flag::BOOLEAN"
                : "*COLUMNS(*)";
        return new Case(
                dbms.scheme() + " " + table + " to Parquet",
                () -> tables.load(dbms, table),
                () -> Programs.deleteTree(out),
                printed -> Digests.parquet(out, columns),
                List.of(spark),
                words("import", login(dbms), "--table", table, "--target-dir", "out", "--as-parquetfile"));
    }
}
