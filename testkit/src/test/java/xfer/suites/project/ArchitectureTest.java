package xfer.suites.project;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import xfer.testkit.Xfer;

/** Holds the arrows between the modules. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .importPaths(Stream.of(
                            "api",
                            "values",
                            "databases",
                            "formats",
                            "files",
                            "warehouses/keyvalue",
                            "engine",
                            "backend-local",
                            "backend-mapreduce",
                            "job-jar",
                            "codegen",
                            "warehouses/iceberg",
                            "warehouses/hive",
                            "warehouses/hbase",
                            "warehouses/accumulo",
                            "cli")
                    .map(module -> Xfer.root().resolve(module + "/target/classes"))
                    .toList());

    /** Each module's package, then those that it may know besides api and values. */
    @ParameterizedTest
    @CsvSource({
        "values,",
        "databases,",
        "formats,",
        "files,",
        "engine,",
        "codegen,",
        "backend.local, engine",
        "backend.mapreduce, engine files",
        "warehouses, formats files engine backend.mapreduce",
        "warehouses.iceberg, formats files engine",
        "job, databases formats files engine backend warehouses.iceberg",
        "cli, databases formats files engine backend.local codegen warehouses.iceberg"
    })
    void aModuleKnowsOnlyThoseBelowIt(String module, String below) {
        String[] allowed = Stream.of((module + " api values " + Objects.toString(below, ""))
                        .strip()
                        .split(" "))
                .map(name -> "xfer." + name + "..")
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage("xfer." + module + "..")
                .should()
                .dependOnClassesThat(resideInAPackage("xfer..").and(resideOutsideOfPackages(allowed)))
                .check(PRODUCT);
    }

    @Test
    void theContractsKnowOnlyTheJdk() {
        noClasses()
                .that()
                .resideInAPackage("xfer.api..")
                .should()
                .dependOnClassesThat(resideOutsideOfPackages("xfer.api..", "java..", "org.jspecify.."))
                .check(PRODUCT);
    }

    @Test
    void theContractsNameNoFlagAndNoVendor() throws IOException {
        try (Stream<Path> files = Files.walk(Xfer.root().resolve("api/src/main"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(Files.readString(file))
                        .as(file.toString())
                        .doesNotContainPattern(
                                "--[a-z]|(?i)postgres|mysql|mariadb|sqlite|oracle|sql ?server|hadoop|\\bhive|hbase|accumulo");
            }
        }
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("xfer.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void librariesStayInTheirModules() {
        Map.of(
                        "xfer.databases..",
                        List.of("org.postgresql..", "com.mysql..", "org.mariadb..", "org.sqlite..", "io.agroal.."),
                        "xfer.formats..",
                        List.of("org.apache.parquet..", "org.apache.avro.."),
                        "xfer.files.s3..",
                        List.of("software.amazon.awssdk.services.."),
                        "xfer.cli..",
                        List.of("io.quarkus..", "picocli.."),
                        "xfer.backend.mapreduce..",
                        List.of("org.apache.hadoop.."))
                .forEach((module, libraries) -> noClasses()
                        .that()
                        .resideOutsideOfPackages(module, "xfer.warehouses..")
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(libraries.toArray(String[]::new))
                        .check(PRODUCT));
    }
}
