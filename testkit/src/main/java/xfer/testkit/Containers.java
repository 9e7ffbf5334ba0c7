package xfer.testkit;

import static java.util.Objects.requireNonNull;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.Transferable;

/** Starts servers in Docker, for machines that have no server binaries. */
final class Containers {

    private Containers() {}

    static Server start(Server.Product product, Server.Setup setup) throws IOException {
        if (!DockerClientFactory.instance().isDockerAvailable()) {
            throw new IOException(product
                    + " is not installed and Docker is not running. Install it, or run scripts/test, which does.");
        }
        boolean postgres = product == Server.Product.POSTGRESQL;
        boolean mySql = product == Server.Product.MYSQL;
        int port = postgres ? 5432 : 3306;
        GenericContainer<?> container =
                new GenericContainer<>(postgres ? "postgres:15" : mySql ? "mysql:8.4" : "mariadb:10.11");
        container
                .withExposedPorts(port)
                .withCreateContainerCmdModifier(create -> requireNonNull(create.getHostConfig())
                        .withPortBindings(new PortBinding(Ports.Binding.bindIp("127.0.0.1"), new ExposedPort(port))));
        String options = postgres
                ? "postgres --max_connections=300"
                : mySql ? "mysqld" : "mariadbd --max-allowed-packet=1G --character-set-server=utf8mb4";
        if (setup.name().endsWith("LOGGED")) {
            options += postgres ? " --wal_level=logical" : " --log-bin=log --binlog-format=ROW";
        }
        if (postgres) {
            container.withEnv(Map.of("POSTGRES_USER", Server.USER, "POSTGRES_PASSWORD", Server.PASSWORD));
        } else {
            container
                    .withEnv(Map.of(product + "_RANDOM_ROOT_PASSWORD", "1"))
                    .withCopyToContainer(
                            Transferable.of("CREATE USER " + Server.USER + " IDENTIFIED BY '" + Server.PASSWORD
                                    + "'; GRANT ALL ON *.* TO " + Server.USER + " WITH GRANT OPTION;"),
                            "/docker-entrypoint-initdb.d/user.sql");
        }
        Optional<Path> certificate = Optional.empty();
        if (setup == Server.Setup.AWKWARD) {
            Path folder = Files.createTempDirectory("xfer-server");
            certificate = Optional.of(LocalServers.certificate(folder));
            for (String file : List.of("certificate.pem", "key.pem")) {
                // Group-readable and owned by root is the one form of key that both servers accept from here.
                container.withCopyToContainer(
                        Transferable.of(Files.readAllBytes(folder.resolve(file)), 0640), "/tls/" + file);
            }
            container
                    .withEnv("TZ", "America/New_York")
                    .withCreateContainerCmdModifier(create -> create.withUser("999:0"));
            options += postgres
                    ? " --ssl=on --ssl_cert_file=/tls/certificate.pem --ssl_key_file=/tls/key.pem"
                    : " --local-infile=0 --require-secure-transport --ssl-cert=/tls/certificate.pem --ssl-key=/tls/key.pem";
        }
        container
                .withCommand(options)
                // The first time is the image's own set-up, and MySQL's X plugin reports too.
                .waitingFor(Wait.forLogMessage("(?!.*X Plugin).*ready (to accept|for) connections.*", 2)
                        .withStartupTimeout(Duration.ofMinutes(5)))
                .start();
        return new Server(product, container.getMappedPort(port), certificate);
    }
}
