package xfer.bench;

import static xfer.bench.Cases.words;

import java.nio.file.Path;
import java.util.List;
import xfer.testkit.Dbms;
import xfer.testkit.Programs;
import xfer.testkit.TestDatabase;

/** What --resume costs a run that is not interrupted. */
record ResumeCases(Cases cases, Tables tables, Path out, String xfer) {
    List<Case> all() {
        return List.of(
                importing(Dbms.POSTGRESQL, "lineitem", "text", "--as-textfile"),
                importing(Dbms.POSTGRESQL, "lineitem", "Parquet", "--as-parquetfile"),
                importing(Dbms.POSTGRESQL, "events", "text", "--as-textfile"),
                importing(Dbms.MARIADB, "lineitem", "text", "--as-textfile"),
                copy());
    }

    private Case importing(Dbms dbms, String table, String format, String flag) {
        return resuming(
                dbms.scheme() + " " + table + " to " + format,
                () -> tables.load(dbms, table),
                () -> Programs.deleteTree(out),
                printed -> format.equals("text") ? Digests.lines(out) : Digests.parquet(out, "*COLUMNS(*)"),
                words("import", cases.login(dbms), "--table", table, "--target-dir", "out", flag));
    }

    private Case copy() {
        TestDatabase db = tables.database(Dbms.POSTGRESQL);
        return resuming(
                "postgresql copy of lineitem",
                () -> tables.load(Dbms.POSTGRESQL, "lineitem"),
                () -> db.execute("DROP TABLE IF EXISTS copied; CHECKPOINT"),
                printed -> db.rows("SELECT count(*), sum(hashtext(c::text)) FROM copied c")
                        .toString(),
                words(
                        "copy",
                        cases.login(Dbms.POSTGRESQL),
                        "--table",
                        "lineitem",
                        db.asTarget(),
                        "--to-table",
                        "copied"));
    }

    private Case resuming(String name, Case.Step prepare, Case.Step reset, Case.Digest digest, List<String> line) {
        return new Case(
                "resume " + name,
                prepare,
                reset,
                digest,
                List.of(new Case.Contender("xfer without the flag", words(xfer, line), true)),
                words(line, "--resume"));
    }
}
