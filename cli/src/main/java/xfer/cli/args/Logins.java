package xfer.cli.args;

import static java.nio.charset.StandardCharsets.UTF_8;
import static xfer.values.process.Environment.variable;

import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.database.Endpoint;
import xfer.values.text.JdbcUrls;
import xfer.values.text.Names;

/** Finds a database and its login where people keep them: in the URL, under a name, or where psql looks. */
public final class Logins {
    private static final String POSTGRES = "jdbc:postgresql:";
    private static final Pattern PARTS = Pattern.compile("(?s)(jdbc:\\w+://)([^/?]*)/?([^?]*)(.*)");
    private static final Pattern PGPASS_FIELD = Pattern.compile("((?:[^:\\\\]|\\\\.?)*+)(?::|$)");

    /** The variables of psql that are properties of its JDBC driver. */
    private static final Map<String, String> PG_PROPERTIES = Map.of(
            "PGSSLMODE", "sslmode",
            "PGSSLROOTCERT", "sslrootcert",
            "PGSSLCERT", "sslcert",
            "PGSSLKEY", "sslkey",
            "PGOPTIONS", "options",
            "PGCONNECT_TIMEOUT", "connectTimeout",
            "PGCHANNELBINDING", "channelBinding");

    private Logins() {}

    /** The URL that psql's variables stand for when no flag gives one. */
    public static Optional<String> fromVariables() {
        return variable("PGDATABASE").or(() -> variable("PGHOST")).map(set -> "postgres://");
    }

    /** What the flags give wins over all else. The password variable, such as XFER_PASSWORD, yields only to a named connection's. */
    public static Endpoint endpoint(
            String typed,
            @Nullable String user,
            @Nullable String password,
            String passwordVariable,
            @Nullable String driver,
            Map<String, String> properties) {
        String url = typed.strip();
        Optional<String> login = Optional.ofNullable(user);
        Optional<String> secret = Optional.ofNullable(password);
        if (url.startsWith("@")) {
            Map<String, String> named = named(url.substring(1));
            url = named.getOrDefault("", "").replaceAll("^[\\h\"']+|[\\h\"']+$", "");
            login = login.or(() -> Optional.ofNullable(named.get(".username")));
            secret = secret.or(() -> Optional.ofNullable(named.get(".password")))
                    .or(() -> Optional.ofNullable(named.get(".password-file"))
                            .map(file -> JdbcUrls.passwordIn(UserFiles.read("the password file", file))));
        }
        Endpoint given = JdbcUrls.endpoint(
                url, login.orElse(null), secret.orElseGet(() -> System.getenv(passwordVariable)), driver, properties);
        Matcher parts = PARTS.matcher(given.url());
        if (!parts.matches()) {
            return given;
        }
        if (given.url().startsWith(POSTGRES) && given.property("service").isEmpty()) {
            return asPsql(given, parts, !url.startsWith("jdbc:"));
        }
        return url.startsWith("jdbc:") || !parts.group(2).matches("(:\\d+)?")
                ? given
                : JdbcUrls.endpoint(
                        given.url().replaceFirst("//", "//localhost"),
                        given.user(),
                        given.password(),
                        driver,
                        properties);
    }

    /** A connection's keys, each without its name. The empty one has the URL. */
    private static Map<String, String> named(String name) {
        String file = variable("XFER_CONNECTIONS")
                .orElse(UserFiles.home().resolve(".xfer/connections.properties").toString());
        Map<String, String> all = UserFiles.properties("the file of named connections", file);
        if (!all.containsKey(name)) {
            throw XferException.usage(file + " has no connection " + (name.matches("[\\w.-]+") ? name : "of that name")
                    + "." + Names.suggestion(name, all.keySet()));
        }
        Map<String, String> own = new HashMap<>();
        all.forEach((key, value) -> {
            if (key.equals(name)
                    || (key.startsWith(name + ".")
                            && !value.isEmpty()
                            && !value.matches("(?s)(jdbc:|sqlite:|\\w+://).*"))) {
                own.put(key.substring(name.length()), value);
            }
        });
        for (String key : own.keySet()) {
            if (!key.matches("|\\.(username|password|password-file)|\\..+\\..+")) {
                throw XferException.usage(file + " has the key " + name + key
                        + ". A connection takes username, password and password-file.");
            }
        }
        return own;
    }

    /** A JDBC URL says where its database is, so only a URL of psql's kind takes that from the variables. */
    private static Endpoint asPsql(Endpoint given, Matcher parts, boolean located) {
        String user = given.property("user")
                .map(Names::percentDecoded)
                .or(() -> Optional.ofNullable(given.user()))
                .or(() -> variable("PGUSER"))
                .orElse(System.getProperty("user.name"));
        String hosts = parts.group(2);
        String database = parts.group(3);
        if (located) {
            // A path is that of a socket file, whose server is on this machine.
            String host =
                    variable("PGHOST").filter(name -> !name.startsWith("/")).orElse("localhost");
            hosts = hosts.matches("(:\\d+)?") ? (host.contains(":") ? "[" + host + "]" : host) + hosts : hosts;
            hosts += hosts.matches(".*:\\d+")
                    ? ""
                    : variable("PGPORT").map(port -> ":" + port).orElse("");
            database = database.isEmpty()
                    ? URLEncoder.encode(variable("PGDATABASE").orElse(user), UTF_8)
                    : database;
        }
        Map<String, String> properties = new HashMap<>(given.properties());
        PG_PROPERTIES.forEach((name, property) -> variable(name)
                .filter(value ->
                        !property.equals("sslmode") || given.property("ssl").isEmpty())
                .ifPresent(value -> properties.putIfAbsent(property, value)));
        String first = hosts.split(",", -1)[0];
        List<String> sought = List.of(
                first.replaceAll(":\\d+$|[\\[\\]]", ""),
                first.matches(".*:\\d+") ? first.substring(first.lastIndexOf(':') + 1) : "5432",
                Names.percentDecoded(database),
                user);
        return JdbcUrls.endpoint(
                located ? parts.group(1) + hosts + "/" + database + parts.group(4) : given.url(),
                given.user() == null && given.property("user").isEmpty() ? user : given.user(),
                given.password() != null || given.property("password").isPresent()
                        ? given.password()
                        : variable("PGPASSWORD").or(() -> pgpass(sought)).orElse(null),
                given.driver(),
                properties);
    }

    /** The password of the first line whose host, port, database and user are these, or are "*". */
    private static Optional<String> pgpass(List<String> sought) {
        String file = variable("PGPASSFILE")
                .orElse(UserFiles.home().resolve(".pgpass").toString());
        if (!Files.isReadable(Path.of(file))) {
            return Optional.empty();
        }
        UnaryOperator<String> unescaped = field -> field.replaceAll("\\\\(.)", "$1");
        return UserFiles.read("the password file", file)
                .lines()
                .map(line -> PGPASS_FIELD
                        .matcher(line)
                        .results()
                        .map(field -> field.group(1))
                        .toList())
                .filter(fields -> fields.size() > sought.size()
                        && IntStream.range(0, sought.size())
                                .allMatch(i -> fields.get(i).equals("*")
                                        || unescaped.apply(fields.get(i)).equals(sought.get(i))))
                .map(fields -> unescaped.apply(fields.get(sought.size())))
                .findFirst();
    }
}
