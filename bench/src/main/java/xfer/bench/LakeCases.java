package xfer.bench;

import static xfer.bench.Cases.words;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Programs;

/** Arrays, partitions and pipes, from PostgreSQL. */
record LakeCases(Cases cases, Tables tables, Path out, String xfer) {
    private static final Dbms DBMS = Dbms.POSTGRESQL;

    List<Case> all() {
        return List.of(
                arrays(),
                partitions(100, "regional", "region"),
                partitions(10_000, "lineitem", "suppkey"),
                increment(),
                pipeOut("text", "--as-textfile"),
                pipeOut("Parquet", "--as-parquetfile"),
                pipeIn(),
                inference());
    }

    private List<String> importing(String table, Object... flags) {
        return words("import", cases.login(DBMS), "--table", table, List.of(flags));
    }

    private Case arrays() {
        return new Case(
                "lake arrays to Parquet",
                () -> tables.load(DBMS, "arrays"),
                () -> Programs.deleteTree(out),
                printed -> Digests.parquet(out, "id, name, related::text, tags::text, vector::text"),
                List.of(cases.spark(DBMS, "arrays", "id", tables.rows("arrays"))),
                importing("arrays", "--target-dir", "out", "--as-parquetfile"));
    }

    /** Each partition's rows are scattered over the whole table, which is the worst case. */
    private Case partitions(int count, String table, String column) {
        List<String> flat = importing(table, "--target-dir", "out", "--as-parquetfile");
        return new Case(
                "lake " + count + " partitions",
                () -> tables.load(DBMS, table),
                () -> Programs.deleteTree(out),
                printed -> Digests.parquet(out, "id, extendedprice, shipdate, comment, " + column),
                List.of(
                        cases.spark(DBMS, table, "id", tables.rows(table), column),
                        new Case.Contender("xfer to a flat folder", words(xfer, flat), true)),
                words(flat, "--partition-by", column));
    }

    /** The newest 1,000 rows change before each run. The folder has a partition for each of 100 months. */
    private Case increment() {
        List<String> lake =
                importing("history", "--as-parquetfile", "--partition-by", "month(changed)", "--target-dir");
        List<String> increment = words(
                lake, "history", "--incremental", "lastmodified", "--check-column", "changed", "--merge-key", "id");
        return new Case(
                "lake huge increment",
                () -> {
                    tables.load(DBMS, "history");
                    cases.prepareWith(increment);
                },
                () -> {
                    Programs.deleteTree(out);
                    tables.database(DBMS)
                            .execute(
                                    "UPDATE history SET partkey = partkey + 1, changed = changed + interval '12 hours' WHERE id > "
                                            + (tables.rows("history") - 1000));
                },
                printed -> {
                    String totals = "SELECT count(*), sum(partkey) FROM ";
                    if (!Output.duckDb(totals + "'" + out.resolveSibling("history") + "/*/*.parquet'")
                            .equals(tables.database(DBMS).rows(totals + "history"))) {
                        throw new IOException("the folder differs from the table");
                    }
                    return "equals the table";
                },
                List.of(new Case.Contender("xfer rewriting it all", words(xfer, lake, "out"), false)),
                increment);
    }

    private Case pipeOut(String format, String flag) {
        List<String> line = importing("lineitem", flag, "--target-dir");
        return new Case(
                "lake " + format + " to a folder",
                () -> tables.load(DBMS, "lineitem"),
                () -> Programs.deleteTree(out),
                printed ->
                        format.equals("text") ? Digests.lines(out) : Digests.parquet(out, "id, extendedprice, comment"),
                List.of(new Case.Contender(
                        "xfer into a pipe",
                        words("sh", "-c", "mkdir out && \"$@\" | cat > out/part-0.parquet", "sh", xfer, line, "-"),
                        true)),
                words(line, "out"));
    }

    private Case pipeIn() {
        Case insert = cases.exports().insert(DBMS);
        List<String> line = words("export", cases.login(DBMS), "--table", "loaded", "--export-dir");
        return new Case(
                "lake export from a file",
                insert.prepare(),
                insert.reset(),
                insert.digest(),
                List.of(new Case.Contender(
                        "xfer from a pipe",
                        words("sh", "-c", "cat in.single/part-m-00000 | \"$@\"", "sh", xfer, line, "-"),
                        true)),
                words(line, "in.single/part-m-00000"));
    }

    private Case inference() {
        List<String> line = words("export", cases.login(DBMS), "--table", "loaded", "--create-table", "--export-dir");
        return new Case(
                "lake new table from CSV",
                () -> {
                    tables.load(DBMS, "lineitem");
                    cases.prepareWith(importing(
                            "lineitem",
                            "--where",
                            cases.exports().third(),
                            "-m",
                            "1",
                            "--header",
                            "--target-dir",
                            "headed"));
                    Files.copy(out.resolveSibling("headed/part-m-00000"), out.resolveSibling("headed.csv"));
                },
                () -> tables.database(DBMS).execute("DROP TABLE IF EXISTS loaded; CHECKPOINT"),
                printed -> cases.exports().loaded(DBMS),
                List.of(new Case.Contender("xfer with the types in a manifest", words(xfer, line, "headed"), true)),
                words(line, "headed.csv"));
    }
}
