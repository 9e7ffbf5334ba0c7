package xfer.suites.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Xfer;

/** The sequences of commands that Sqoop's tutorials teach, in their order. */
@Tag("server")
class TutorialTest extends CommandTest {
    @Override
    protected Dbms dbms() {
        return Dbms.MYSQL;
    }

    @BeforeEach
    void load() throws Exception {
        db.execute(Files.readString(CONFORMANCE.resolve("fixtures/mysql.sql")));
    }

    @Test
    void employees() throws Exception {
        List<String> c = db.login();
        assertThat(xfer.run("import", c, "--table", "employees").succeeded().err())
                .contains("Retrieved 12 records.");
        assertThat(Output.names(dir.resolve("employees")))
                .containsExactly(".xfer", "_SUCCESS", "part-m-00000", "part-m-00001", "part-m-00002", "part-m-00003");
        xfer.run("import", c, "--table", "employees", "--m", "1", "--target-dir", dir + "/one")
                .succeeded();
        assertThat(Output.linesPerPart(dir.resolve("one"))).containsExactly(12);
        xfer.run(
                        "import",
                        c,
                        "--table",
                        "employees",
                        "--m",
                        "3",
                        "--where",
                        "emp_no > 10006",
                        "--target-dir",
                        dir + "/Latest")
                .succeeded();
        assertThat(Output.linesPerPart(dir.resolve("Latest"))).containsExactly(2, 2, 2);
        db.execute(
                "INSERT INTO employees (emp_no, birth_date, first_name, last_name, gender, hire_date) VALUES (500000, '1990-01-01', 'New', 'Hire', 'F', '2020-01-01')");
        xfer.run(
                        "import",
                        c,
                        "--table",
                        "employees",
                        "--target-dir",
                        dir + "/Latest",
                        "--incremental",
                        "append",
                        "--check-column",
                        "emp_no",
                        "--last-value",
                        "499999")
                .succeeded();
        assertThat(Output.lines(dir.resolve("Latest"))).hasSize(7);
        db.execute("DELETE FROM employees WHERE emp_no = 500000");

        Path home = Files.createDirectory(dir.resolve("home"));
        Xfer.in(home).run("import-all-tables", c).succeeded();
        assertThat(Output.names(home))
                .containsExactlyInAnyOrderElementsOf(
                        xfer.run("list-tables", c).succeeded().out().lines().toList())
                .hasSize(10);
        assertThat(xfer.run("list-databases", "--connect", db.server().url("mysql", ""), c.subList(2, 6))
                        .succeeded()
                        .out()
                        .lines())
                .contains(db.name());
        assertThat(xfer.run("export", c, "--table", "emp", "--export-dir", "employees")
                        .succeeded()
                        .err())
                .contains("Exported 12 records.");
        assertThat(db.rows("SELECT * FROM emp ORDER BY 1")).isEqualTo(db.rows("SELECT * FROM employees ORDER BY 1"));
    }

    @Test
    void optionsFileAndLinks() throws Exception {
        List<String> f = List.of(
                "--options-file",
                write("params.txt", String.join("\n\n", db.login()) + "\n").toString());
        for (String link : List.of("sqoop", "sqoop-import", "sqoop-list-tables")) {
            Files.createSymbolicLink(dir.resolve(link), Path.of(xfer.command().get(0)));
        }
        Xfer sqoop = xfer.as(dir + "/sqoop");
        xfer.as(dir + "/sqoop-import")
                .run(f, "--fields-terminated-by", "\\t", "--table", "departments")
                .succeeded();
        xfer.as(dir + "/sqoop-import")
                .run(f, "--fields-terminated-by", "\\t", "--table", "departments", "--delete-target-dir", "-m", "1")
                .succeeded();
        assertThat(Output.parts(dir.resolve("departments")))
                .singleElement()
                .satisfies(part -> assertThat(part).content().startsWith("10\tResearch\n"));
        assertThat(xfer.as(dir + "/sqoop-list-tables").run(f).succeeded().out().lines())
                .contains("employees");

        sqoop.run(
                        "import",
                        f,
                        "--table",
                        "employees",
                        "--target-dir=split",
                        "--fields-terminated-by",
                        "|",
                        "--where",
                        "salary > 22000",
                        "--split-by",
                        "emp_no",
                        "-m",
                        "4")
                .succeeded();
        assertThat(Output.lines(dir.resolve("split"))).hasSize(7).allMatch(line -> line.split("\\|").length == 8);
        sqoop.run("import", f, "--table", "employees", "--target-dir=data1", "-m", "1")
                .succeeded();
        sqoop.run("import", f, "--table", "employees", "--target-dir=data1", "-m", "1", "--append")
                .succeeded();
        assertThat(Output.linesPerPart(dir.resolve("data1"))).containsExactly(12, 12);
        sqoop.run(
                        "import",
                        f,
                        "-m",
                        "1",
                        "--table",
                        "employees",
                        "--columns",
                        "last_name,salary",
                        "--target-dir=data/cols")
                .succeeded();
        assertThat(Output.lines(dir.resolve("data/cols"))).startsWith("Okafor,21000.00");
        sqoop.run("import-all-tables", f, "--exclude-tables", "emp,friends", "--target-dir=data/all", "-m", "1")
                .succeeded();
        assertThat(Output.names(dir.resolve("data/all"))).hasSize(8).doesNotContain("emp", "friends");
        sqoop.run("import-all-tables", f, "--target-dir=data/more", "-m").failed(2, "--num-mappers needs a value");
    }

    @Test
    void countries() throws Exception {
        db.execute("INSERT INTO Country VALUES ('COD', 'Congo, The Democratic Republic of the', 51654000, 1960)");
        xfer.run("import", db.login(), "--table", "Country", "--driver", "com.mysql.jdbc.Driver")
                .succeeded();
        assertThat(Output.lines(dir.resolve("Country")))
                .hasSize(11)
                .contains(
                        "CIV,Côte d’Ivoire,14786000,1960",
                        "COD,\"Congo, The Democratic Republic of the\",51654000,1960");
        db.execute("CREATE TABLE hadoop_results (word varchar(20), n int)");
        write("tomysql/result", "Aruba,1\nBrazil,2");
        exporting("hadoop_results", "tomysql/").succeeded();
        assertThat(db.rows("SELECT * FROM hadoop_results")).containsExactly("Aruba\t1", "Brazil\t2");
    }
}
