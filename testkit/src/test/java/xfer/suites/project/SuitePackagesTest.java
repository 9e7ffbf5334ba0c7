package xfer.suites.project;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

/** Holds the suites' packages to the same rule as the product's. */
class SuitePackagesTest {
    @Test
    void haveNoCycles() {
        slices().matching("xfer.suites.(*)")
                .should()
                .beFreeOfCycles()
                .check(new ClassFileImporter().importPackages("xfer.suites"));
    }
}
