package xfer.core.db;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import xfer.core.Names;
import xfer.core.Secrets;

/** Where a database is and how to log in. It holds secrets, so it is never part of a plan, and prints without them. */
public record Endpoint(
        String url,
        @Nullable String user,
        @Nullable String password,
        @Nullable String driver,
        Map<String, String> properties) {
    /** For a tool that needs no database. */
    public static final Endpoint NONE = new Endpoint("", null, null, null, Map.of());

    /** Among its own settings: where the names in the user's SQL are looked for first. */
    public static final String SCHEMA = "schema";

    /** Among its own settings: the encoding of text that the database keeps as mere bytes. */
    public static final String ENCODING = "encoding";

    /** Starts the names of properties that are xfer's own, such as a warehouse's password, and that no driver gets. */
    public static final String OWN = "xfer.";

    /** Digits count as a port if the "@" is in a setting's value. */
    private static final Pattern USER_INFO = Pattern.compile(
            "(?s)^([^/]*//)([^:/?;\\[(]*):(?!\\d+[/?;,][^@]*=)(.*?)@(?=[^@/?;]+(?:[/?;](?:[^@]*$|[^@]*=)|$))");

    /** Takes "user:password@" out of the URL: most drivers do not know that form, and quote it in their errors. */
    public static Endpoint of(
            String url,
            @Nullable String user,
            @Nullable String password,
            @Nullable String driver,
            Map<String, String> properties) {
        Matcher login = USER_INFO.matcher(url);
        if (!login.find()) {
            return new Endpoint(url, user, password, driver, properties);
        }
        return new Endpoint(
                login.group(1) + url.substring(login.end()),
                requireNonNullElse(user, Names.percentDecoded(login.group(2))),
                requireNonNullElse(password, Names.percentDecoded(login.group(3))),
                driver,
                properties);
    }

    /** Without a driver setting, whether it is in the URL or a property. */
    public Endpoint without(String name) {
        Map<String, String> others = new HashMap<>(properties);
        others.keySet().removeIf(name::equalsIgnoreCase);
        return new Endpoint(url.replaceAll("(?i)(?<=[?&])" + name + "=[^&]*&?", ""), user, password, driver, others);
    }

    public Endpoint withPassword(String secret) {
        return new Endpoint(url, user, secret, driver, properties);
    }

    /** A password file's first line. Spaces in it count, as they may be part of the password. */
    public static String passwordIn(String file) {
        return file.replaceFirst("^\uFEFF", "")
                .lines()
                .filter(line -> !line.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** What the driver gets: xfer's defaults, under the user's properties and login. */
    public Properties driverProperties(Map<String, String> defaults) {
        Properties all = new Properties();
        all.putAll(defaults);
        all.putAll(properties);
        all.keySet().removeIf(name -> name.toString().startsWith(OWN));
        if (user != null) {
            all.setProperty("user", user);
        }
        if (password != null) {
            all.setProperty("password", password);
        }
        return all;
    }

    /** A driver setting that the user gave, in the URL or as a property. */
    public Optional<String> setting(String name) {
        Matcher inUrl = Pattern.compile("[?&;]" + name + "=([^&;]*)").matcher(url);
        return inUrl.find() ? Optional.of(inUrl.group(1)) : Optional.ofNullable(properties.get(name));
    }

    public Optional<String> own(String name) {
        return Optional.ofNullable(properties.get(OWN + name));
    }

    /** The URL as it may be stored: whole, but for its passwords. */
    public static String withoutSecrets(String url) {
        return Secrets.withoutSettings(USER_INFO.matcher(url).replaceFirst("$1"))
                .replaceFirst("(jdbc:oracle:\\w+:)[^@]*\\*\\*\\*@", "$1@")
                .replaceFirst("[?&]$", "");
    }

    /** The URL with no login and no settings. */
    public String address() {
        String safe = Secrets.redact(url);
        Matcher database = Pattern.compile("(?i);database(name)?=[^;]*").matcher(safe);
        return safe.replaceFirst("(?s)[?;].*", "") + (database.find() ? database.group() : "");
    }

    @Override
    public String toString() {
        return address();
    }
}
