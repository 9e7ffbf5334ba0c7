package xfer.bench;

import static java.util.stream.Collectors.joining;
import static xfer.bench.Cases.words;

import java.nio.file.Path;
import java.util.List;
import xfer.testkit.Dbms;
import xfer.testkit.Server;

/** A third of lineitem goes from one database into a table that has its primary key, beside a pipe between the two databases' clients. */
record CopyCases(Cases cases, Tables tables, Path out, String xfer) {
    List<Case> all() {
        return List.of(
                copy(Dbms.POSTGRESQL, Dbms.POSTGRESQL),
                copy(Dbms.MYSQL, Dbms.POSTGRESQL),
                copy(Dbms.POSTGRESQL, Dbms.MYSQL));
    }

    private Case copy(Dbms from, Dbms to) {
        ExportCases exports = cases.exports();
        String query = "SELECT * FROM lineitem WHERE " + exports.third();
        List<String> source = words(cases.login(from), "--table", "lineitem", "--where", exports.third());
        List<String> dump = cases.client(from, from.mySqlFamily() ? query : "\\copy (" + query + ") TO pstdout");
        List<String> load = cases.client(
                to,
                to.mySqlFamily()
                        ? "LOAD DATA LOCAL INFILE '/dev/stdin' INTO TABLE loaded"
                        : "\\copy loaded FROM pstdin");
        List<String> importing = words(xfer, "import", source, "--target-dir", "out", "--as-avrodatafile");
        List<String> exporting = words(xfer, "export", cases.login(to), "--table", "loaded", "--export-dir", "out");
        return new Case(
                from.scheme() + " copy to " + to.scheme(),
                () -> {
                    tables.load(from, "lineitem");
                    tables.load(to, "lineitem");
                },
                () -> exports.makeTable(to, 0),
                printed -> exports.loaded(to),
                List.of(
                        joined("a pipe between the clients", dump, "|", load),
                        joined("xfer import, then export", importing, "&&", exporting)),
                words(
                        "copy",
                        source,
                        List.of("--to", cases.url(to) + "?password=" + Server.PASSWORD, "--to-username", Server.USER),
                        List.of("--to-table", "loaded", "--append")));
    }

    private static Case.Contender joined(String name, List<String> first, String operator, List<String> second) {
        return new Case.Contender(
                name, List.of("sh", "-c", quoted(first) + " " + operator + " " + quoted(second)), true);
    }

    private static String quoted(List<String> command) {
        return command.stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(joining(" "));
    }
}
