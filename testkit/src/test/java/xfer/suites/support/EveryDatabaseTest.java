package xfer.suites.support;

import java.util.stream.Stream;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import xfer.testkit.Dbms;
import xfer.testkit.Deployment;
import xfer.testkit.Server;

/** Its tests run on every bundled database. */
@ParameterizedClass
@MethodSource("bundled")
public abstract class EveryDatabaseTest extends CommandTest {
    @Parameter
    protected Dbms dbms;

    protected static Stream<Dbms> bundled() {
        return Stream.of(Dbms.POSTGRESQL, Dbms.MYSQL, Dbms.MARIADB, Dbms.SQLITE)
                .filter(dbms -> new Deployment(dbms, Server.Setup.PLAIN).available());
    }

    @Override
    protected Dbms dbms() {
        return dbms;
    }
}
