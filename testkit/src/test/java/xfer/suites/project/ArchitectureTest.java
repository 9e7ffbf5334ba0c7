package xfer.suites.project;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import xfer.testkit.Xfer;

/** Holds the arrows between the modules. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .importPaths(Stream.of(
                            "core",
                            "databases",
                            "formats",
                            "engine",
                            "backend-local",
                            "backend-mapreduce",
                            "job-jar",
                            "codegen",
                            "warehouses/hive",
                            "warehouses/hbase",
                            "warehouses/accumulo",
                            "cli")
                    .map(module -> Xfer.root().resolve(module + "/target/classes"))
                    .toList());

    @Test
    void modulesKnowOnlyTheCore() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("core")
                .definedBy("xfer.core..")
                .layer("databases")
                .definedBy("xfer.databases..")
                .layer("formats")
                .definedBy("xfer.formats..")
                .layer("engine")
                .definedBy("xfer.engine..")
                .layer("local")
                .definedBy("xfer.backend.local..")
                .layer("mapreduce")
                .definedBy("xfer.backend.mapreduce..")
                .layer("job")
                .definedBy("xfer.job..")
                .layer("cli")
                .definedBy("xfer.cli..")
                .layer("warehouses")
                .definedBy("xfer.warehouses..")
                .whereLayer("warehouses")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("warehouses")
                .mayOnlyAccessLayers("core", "formats", "mapreduce")
                .layer("codegen")
                .definedBy("xfer.codegen..")
                .whereLayer("codegen")
                .mayOnlyAccessLayers("core")
                .whereLayer("core")
                .mayNotAccessAnyLayer()
                .whereLayer("databases")
                .mayOnlyAccessLayers("core")
                .whereLayer("formats")
                .mayOnlyAccessLayers("core")
                .whereLayer("engine")
                .mayOnlyAccessLayers("core")
                .whereLayer("local")
                .mayOnlyAccessLayers("core")
                .whereLayer("mapreduce")
                .mayOnlyAccessLayers("core")
                .whereLayer("mapreduce")
                .mayOnlyBeAccessedByLayers("job", "warehouses")
                .whereLayer("job")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("cli")
                .mayNotBeAccessedByAnyLayer()
                .check(PRODUCT);
    }

    @Test
    void librariesStayInTheirModules() {
        Map.of(
                        "xfer.databases..",
                        List.of("org.postgresql..", "com.mysql..", "org.mariadb..", "org.sqlite.."),
                        "xfer.formats..",
                        List.of("org.apache.parquet.."),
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
