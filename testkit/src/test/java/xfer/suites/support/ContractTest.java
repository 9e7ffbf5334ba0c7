package xfer.suites.support;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import xfer.testkit.Capability;
import xfer.testkit.Dbms;
import xfer.testkit.Deployment;
import xfer.testkit.Server;

/** A suite that runs on every deployment: each database, through its own driver or through JDBC alone, and PostgreSQL's other setups. */
@ParameterizedClass
@MethodSource("deployments")
public abstract class ContractTest extends CommandTest {
    @Parameter
    protected Deployment deployment;

    protected Dbms dbms;

    protected static Stream<Deployment> deployments() {
        return Deployment.all();
    }

    @BeforeEach
    protected void nameTheDialect() {
        dbms = dbms();
    }

    @Override
    protected Dbms dbms() {
        return deployment.dbms();
    }

    @Override
    protected Server.Setup setup() {
        return deployment.setup();
    }

    /** The flags that an import needs to be split at all. */
    protected List<String> splitting() {
        return dbms.has(Capability.SNAPSHOT) ? List.of() : List.of("--no-snapshot");
    }

    /** Skips the test, with the reason, where the capability is declared off. */
    protected void require(Capability capability) {
        assumeTrue(
                dbms.has(capability),
                () -> dbms + " lacks " + capability + ": "
                        + dbms.lacks(capability).orElseThrow());
    }
}
