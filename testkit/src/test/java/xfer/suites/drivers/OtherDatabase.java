package xfer.suites.drivers;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.Transferable;
import xfer.testkit.Dbms;
import xfer.testkit.Programs;
import xfer.testkit.Server;

/** The databases with dialects of their own and no bundled driver. H2's modes show a dialect's SQL only as far as H2 imitates it. */
enum OtherDatabase {
    H2_AS_ORACLE(";MODE=Oracle", "OracleManager"),
    H2_AS_SQL_SERVER(";MODE=MSSQLServer", "SQLServerManager"),
    ORACLE("", ""),
    SQL_SERVER("", "");

    static final String PASSWORD = "S3cr3t-w0rd";

    private static final AtomicInteger COUNT = new AtomicInteger();
    private static final Map<OtherDatabase, String> ADDRESSES = new HashMap<>();

    private final String mode;
    private final String manager;

    OtherDatabase(String mode, String manager) {
        this.mode = mode;
        this.manager = manager;
    }

    /** The real Oracle and SQL Server run only in the docker profile. */
    static Stream<OtherDatabase> available() {
        return Stream.of(values()).filter(each -> !each.real() || Boolean.getBoolean("xfer.docker"));
    }

    String user() {
        return this == SQL_SERVER ? "sa" : "XFER";
    }

    boolean real() {
        return mode.isEmpty();
    }

    boolean sqlServer() {
        return this == SQL_SERVER || this == H2_AS_SQL_SERVER;
    }

    /** The function with which SQL Server's keys are sampled, which H2's mode lacks. */
    List<String> preparation() {
        return this == H2_AS_SQL_SERVER
                ? List.of("CREATE ALIAS CHECKSUM FOR 'java.util.Arrays.hashCode(byte[])'")
                : List.of();
    }

    List<String> dialect() {
        return manager.isEmpty() ? List.of() : List.of("--connection-manager", "org.apache.sqoop.manager." + manager);
    }

    /** Of an empty database, or in Docker of the one that all tests share. */
    String url() throws Exception {

        return switch (this) {
            case ORACLE -> "jdbc:oracle:thin:@//" + address() + "/FREEPDB1";
            case SQL_SERVER -> "jdbc:sqlserver://" + address() + ";encrypt=false";
            default -> Dbms.H2.server(Server.Setup.PLAIN).url("h2", "mode" + COUNT.incrementAndGet()) + mode;
        };
    }

    private String address() throws Exception {
        synchronized (ADDRESSES) {
            if (!ADDRESSES.containsKey(this)) {
                ADDRESSES.put(this, "127.0.0.1:" + start());
            }
            return ADDRESSES.get(this);
        }
    }

    private int start() throws Exception {
        int port = Programs.freePort();
        switch (this) {
            case ORACLE ->
                container(
                        "gvenzl/oracle-free:23-slim-faststart",
                        1521,
                        port,
                        Map.of("ORACLE_PASSWORD", PASSWORD, "APP_USER", user(), "APP_USER_PASSWORD", PASSWORD),
                        "DATABASE IS READY TO USE");
            case SQL_SERVER ->
                container(
                        "mssql/server:2022-latest",
                        1433,
                        port,
                        Map.of("ACCEPT_EULA", "Y", "MSSQL_SA_PASSWORD", PASSWORD),
                        "Recovery is complete");
            default -> throw new IllegalStateException(this + " needs no container");
        }
        return port;
    }

    /** SQL Server's image is not on Docker's own registry, so TESTCONTAINERS_HUB_IMAGE_NAME_PREFIX or a local tag must supply it. */
    private static void container(String image, int inside, int port, Map<String, String> environment, String ready) {
        GenericContainer<?> container = new GenericContainer<>(image);
        if (inside == 1521) { // the image runs this once, and its user could not read the SCN otherwise
            container.withCopyToContainer(
                    Transferable.of(
                            "ALTER SESSION SET CONTAINER = FREEPDB1;\nGRANT EXECUTE ON DBMS_FLASHBACK TO PUBLIC;\n"),
                    "/container-entrypoint-initdb.d/scn.sql");
        }
        container
                .withEnv(environment)
                .withExposedPorts(inside)
                .withCreateContainerCmdModifier(create -> create.getHostConfig()
                        .withPortBindings(new PortBinding(
                                Ports.Binding.bindIpAndPort("127.0.0.1", port), new ExposedPort(inside))))
                .waitingFor(Wait.forLogMessage(".*" + ready + ".*", 1).withStartupTimeout(Duration.ofMinutes(10)))
                .start();
    }

    /** The standard's type names as this database spells them. */
    String sql(String standard) {
        return switch (this) {
            case ORACLE -> standard.replace("BIGINT", "NUMBER(19)").replace("DOUBLE PRECISION", "BINARY_DOUBLE");
            case SQL_SERVER ->
                standard.replace("TIMESTAMP(6) WITH TIME ZONE", "DATETIMEOFFSET(6)")
                        .replace("TIMESTAMP(6)", "DATETIME2(6)")
                        .replace("BLOB", "VARBINARY(MAX)")
                        .replace("CLOB", "NVARCHAR(MAX)")
                        .replace(" VARCHAR", " NVARCHAR");
            default -> standard;
        };
    }
}
