package xfer.testkit;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts servers from the machine's own binaries. */
final class LocalServers {
    private static final Map<Integer, LocalServers> RUNNING = new ConcurrentHashMap<>();

    private @Nullable ProcessBuilder builder;
    private volatile @Nullable Process process;
    private final Server.Setup setup;
    private final Path home;
    private final int port;

    private LocalServers(Server.Setup setup) throws IOException {
        this.setup = setup;
        this.home = Files.createTempDirectory("xfer-server");
        this.port = Programs.freePort();
    }

    /** Empty if the product is not installed. */
    static Optional<Server> start(Server.Product product, Server.Setup setup) throws IOException {
        Optional<Path> program =
                switch (product) {
                    case POSTGRESQL ->
                        setup == Server.Setup.NEWEST || setup == Server.Setup.NEWEST_LOGGED
                                ? Optional.of(newestPostgres())
                                : Programs.find(
                                        "postgres",
                                        IntStream.iterate(30, version -> version >= 12, version -> version - 1)
                                                .mapToObj(version -> Path.of("/usr/lib/postgresql/" + version + "/bin"))
                                                .toArray(Path[]::new));
                    case MYSQL -> mySqlHome().map(home -> home.resolve("mysqld"));
                    default -> Programs.find("mariadbd");
                };
        if (program.isEmpty()) {
            return Optional.empty();
        }
        LocalServers local = new LocalServers(setup);
        Server server = new Server(
                product,
                local.port,
                setup == Server.Setup.AWKWARD ? Optional.of(certificate(local.home)) : Optional.empty());
        local.launch(
                server,
                switch (product) {
                    case POSTGRESQL -> local.unprivileged(local.postgres(program.get()));
                    case MYSQL -> local.inHome(local.mySql(program.get()));
                    default -> local.unprivileged(local.mariaDb(program.get()));
                });
        if (setup != Server.Setup.POOLED && setup != Server.Setup.STANDBY) {
            return Optional.of(server);
        }
        LocalServers front = new LocalServers(setup);
        front.launch(
                new Server(product, front.port, Optional.empty()),
                front.unprivileged(
                        setup == Server.Setup.POOLED ? front.pooler(server) : front.standby(program.get(), server)));
        return Optional.of(new Server(product, front.port, server.port(), Optional.empty()));
    }

    /** Where scripts/install-mysql has put MySQL. */
    static Optional<Path> mySqlHome() {
        return Optional.ofNullable(System.getProperty("xfer.mysql"))
                .filter(home -> !home.isEmpty())
                .map(Path::of);
    }

    /** Debian has one release only, so this one comes from Maven Central. It is unpacked where an unprivileged user can run it. */
    private static Path newestPostgres() throws IOException {
        String machine = System.getProperty("os.arch").equals("aarch64") ? "arm64v8" : "amd64";
        Path jar = Daemons.artifact(
                "postgresql", "io.zonky.test.postgres:embedded-postgres-binaries-linux-" + machine + ":18.7.0:jar");
        Path folder = Files.createTempDirectory("xfer-postgresql");
        Runtime.getRuntime()
                .addShutdownHook(new Thread(new FutureTask<>(() -> Programs.run("rm", "-rf", folder.toString()))));
        Programs.run(new ProcessBuilder(
                        "sh",
                        "-c",
                        "\"$0\" xf \"$1\" && tar -xJf *.txz && chmod -R a+rX .",
                        System.getProperty("java.home") + "/bin/jar",
                        jar.toString())
                .directory(folder.toFile()));
        return folder.resolve("bin/postgres");
    }

    private List<String> pooler(Server behind) throws IOException {
        Files.writeString(home.resolve("users"), "\"" + Server.USER + "\" \"" + Server.PASSWORD + "\"\n");
        // Round robin gives each transaction another connection, which shows whatever a session leaves behind.
        Files.writeString(home.resolve("pgbouncer.ini"), """
        [databases]
        * = host=127.0.0.1 port=@behind
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = @port
        unix_socket_dir =
        auth_type = scram-sha-256
        auth_file = users
        pool_mode = transaction
        server_round_robin = 1
        """.replace("@behind", Integer.toString(behind.port()))
                .replace("@port", Integer.toString(port)));
        return List.of(
                Programs.find("pgbouncer")
                        .orElseThrow(() -> new IOException("PgBouncer is not installed. scripts/test installs it."))
                        .toString(),
                "pgbouncer.ini");
    }

    private List<String> standby(Path program, Server primary) throws IOException {
        Programs.run(unprivileged(List.of(
                program.resolveSibling("pg_basebackup").toString(),
                "-D",
                "data",
                "--write-recovery-conf",
                "--checkpoint=fast",
                "--no-sync",
                "-d",
                "host=127.0.0.1 port=" + primary.port() + " user=" + Server.USER + " password=" + Server.PASSWORD)));
        return command(
                listening(program), List.of("--fsync=off", "--max_connections=300", "--hot_standby_feedback=on"));
    }

    private List<String> listening(Path postgres) {
        return List.of(postgres.toString(), "-D", "data", "-h", "127.0.0.1", "-p", Integer.toString(port), "-k", "");
    }

    /** With the server's own defaults, but for waiting on the disk. */
    private List<String> mySql(Path launcher) throws IOException {
        Programs.run("cp", "-r", launcher.resolveSibling("data").toString(), home.toString());
        Files.writeString(
                home.resolve("init.sql"),
                "CREATE USER IF NOT EXISTS " + Server.USER + " IDENTIFIED BY '" + Server.PASSWORD
                        + "';\nGRANT ALL ON *.* TO " + Server.USER + " WITH GRANT OPTION;\n");
        return List.of(
                launcher.toString(),
                "--datadir=" + home + "/data",
                "--tmpdir=" + home,
                "--port=" + port,
                "--socket=" + home + "/socket",
                "--init-file=" + home + "/init.sql",
                "--innodb-flush-log-at-trx-commit=" + (setup == Server.Setup.LOGGED ? 2 : 0),
                "--gtid-mode=" + (setup == Server.Setup.LOGGED ? "ON" : "OFF"),
                "--enforce-gtid-consistency=" + (setup == Server.Setup.LOGGED ? "ON" : "OFF"),
                "--sync-binlog=0");
    }

    /** Writes a self-signed certificate.pem and its key.pem. */
    static Path certificate(Path home) throws IOException {
        Programs.run(
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "rsa:2048",
                "-nodes",
                "-days",
                "2",
                "-subj",
                "/CN=127.0.0.1",
                "-addext",
                "subjectAltName=IP:127.0.0.1",
                "-keyout",
                home + "/key.pem",
                "-out",
                home + "/certificate.pem");
        return home.resolve("certificate.pem");
    }

    private List<String> postgres(Path program) throws IOException {
        Files.writeString(home.resolve("password"), Server.PASSWORD);
        Programs.run(unprivileged(List.of(
                program.resolveSibling("initdb").toString(),
                "-D",
                "data",
                "-U",
                Server.USER,
                "--pwfile=password",
                "-A",
                "scram-sha-256",
                "-E",
                "UTF8",
                "--locale=C",
                "--no-sync")));
        if (setup == Server.Setup.AWKWARD) {
            Files.writeString(home.resolve("data/pg_hba.conf"), "hostssl all all 127.0.0.1/32 scram-sha-256\n");
        }
        return command(
                listening(program),
                switch (setup) {
                    case PLAIN, NEWEST, POOLED -> List.of("--fsync=off", "--max_connections=300");
                    case STANDBY ->
                        List.of(
                                "--fsync=off",
                                "--max_connections=300",
                                "--synchronous_standby_names=*",
                                "--synchronous_commit=remote_apply");
                    case AWKWARD ->
                        List.of(
                                "--fsync=off",
                                "--ssl=on",
                                "--ssl_cert_file=../certificate.pem",
                                "--ssl_key_file=../key.pem");
                    case BENCHMARK -> List.of("--shared_buffers=1GB", "--max_wal_size=4GB");
                    case LOGGED, NEWEST_LOGGED, FRAGILE ->
                        List.of("--fsync=off", "--wal_level=logical", "--max_prepared_transactions=4");
                    case BENCHMARK_LOGGED ->
                        List.of(
                                "--shared_buffers=1GB",
                                "--max_wal_size=4GB",
                                "--wal_level=logical",
                                "--max_replication_slots=50");
                });
    }

    /** A server that starts deletes the temporary tables in its tmpdir, so each has its own. */
    private List<String> mariaDb(Path program) throws IOException {
        Files.writeString(
                home.resolve("init.sql"),
                "GRANT ALL ON *.* TO " + Server.USER + "@'%' IDENTIFIED BY '" + Server.PASSWORD
                        + "' WITH GRANT OPTION;\n");
        Programs.run(unprivileged(List.of(
                "mariadb-install-db",
                "--no-defaults",
                "--datadir=" + home + "/data",
                "--tmpdir=" + home,
                "--skip-test-db",
                "--skip-name-resolve",
                "--innodb-log-file-size=16M")));
        return command(
                List.of(
                        program.toString(),
                        "--no-defaults",
                        "--datadir=" + home + "/data",
                        "--tmpdir=" + home,
                        "--bind-address=127.0.0.1",
                        "--port=" + port,
                        "--socket=" + home + "/socket",
                        "--init-file=" + home + "/init.sql",
                        "--skip-name-resolve",
                        "--character-set-server=utf8mb4"),
                switch (setup) {
                    case NEWEST, NEWEST_LOGGED, POOLED, STANDBY ->
                        throw new IllegalArgumentException(setup + " is a setup of PostgreSQL");
                    case PLAIN ->
                        List.of(
                                "--innodb-flush-log-at-trx-commit=0",
                                "--debug-no-sync",
                                "--max-allowed-packet=1G",
                                "--max-connections=300");
                    case AWKWARD ->
                        List.of(
                                "--innodb-flush-log-at-trx-commit=0",
                                "--debug-no-sync",
                                "--local-infile=0",
                                "--require-secure-transport",
                                "--ssl-cert=" + home + "/certificate.pem",
                                "--ssl-key=" + home + "/key.pem");
                    case BENCHMARK -> List.of("--innodb-buffer-pool-size=2G", "--innodb-log-file-size=1G");
                    case LOGGED, FRAGILE ->
                        List.of(
                                "--innodb-flush-log-at-trx-commit=2",
                                "--debug-no-sync",
                                "--max-allowed-packet=1G",
                                "--log-bin=log",
                                "--binlog-format=ROW");
                    case BENCHMARK_LOGGED ->
                        List.of(
                                "--innodb-buffer-pool-size=2G",
                                "--innodb-log-file-size=1G",
                                "--log-bin=log",
                                "--binlog-format=ROW");
                });
    }

    private static List<String> command(List<String> start, List<String> rest) {
        return Stream.concat(start.stream(), rest.stream()).toList();
    }

    /** Servers refuse to run as root. */
    private ProcessBuilder unprivileged(List<String> command) throws IOException {
        if (Programs.isRoot()) {
            Programs.run("chown", "-R", "nobody", home.toString());
        }
        return inHome(command(
                Programs.isRoot() ? List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups") : List.of(),
                command));
    }

    private ProcessBuilder inHome(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("TZ", setup == Server.Setup.AWKWARD ? "America/New_York" : "UTC");
        return builder.directory(home.toFile());
    }

    /** Crashes the server, and waits until it has recovered. */
    static void restart(Server server) throws IOException {
        LocalServers local = requireNonNull(
                RUNNING.get(server.port()), "only a server from this machine's binaries can be restarted");
        local.kill();
        local.start(server);
    }

    private void launch(Server server, ProcessBuilder command) throws IOException {
        builder = command.redirectErrorStream(true)
                .redirectOutput(home.resolve("log").toFile());
        RUNNING.put(port, this);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                kill();
                Programs.deleteTree(home);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }));
        start(server);
    }

    private void start(Server server) throws IOException {
        process = requireNonNull(builder).start();
        Programs.awaitReady(process, home.resolve("log"), () -> {
            server.connect("").close();
            return true;
        });
    }

    /** With the signal that ends each server at once, children included. */
    private void kill() throws IOException {
        Process running = process;
        if (running != null) {
            Programs.run(
                    "sh",
                    "-c",
                    "kill -" + (Files.exists(home.resolve("data/PG_VERSION")) ? "QUIT " : "KILL ") + running.pid()
                            + " || true");
            running.onExit().join();
        }
    }
}
