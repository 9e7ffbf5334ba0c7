package xfer.values.text;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;

/** Turns the URLs of psql, of mysql and of most frameworks into JDBC's. */
final class DatabaseUrls {
    private static final Pattern SERVER = Pattern.compile(
            "(?is)(?<scheme>postgres(?:ql)?|mysql|mariadb)(?:\\+\\w+)?://(?:(?<login>[^/?]*)@)?(?<hosts>[^/?]*)(?:/(?<database>[^?]*))?(?:\\?(?<settings>.*))?");

    /** The settings of libpq that pgjdbc spells in another way. */
    private static final Map<String, String> PGJDBC = Map.of(
            "application_name", "ApplicationName",
            "connect_timeout", "connectTimeout",
            "channel_binding", "channelBinding",
            "gssencmode", "gssEncMode",
            "schema", "currentSchema");

    /** The values of mysql's --ssl-mode, as MariaDB's driver spells them. */
    private static final Map<String, String> SSL_MODES = Map.of(
            "DISABLED", "disable",
            "PREFERRED", "trust",
            "REQUIRED", "trust",
            "VERIFY_CA", "verify-ca",
            "VERIFY_IDENTITY", "verify-full");

    /** A JDBC URL, and the user who was named before its host. */
    record Converted(String url, @Nullable String user) {}

    private DatabaseUrls() {}

    /** The URL must have no "user:password@". One of any other kind stays as it is. */
    static Converted jdbc(String url) {
        if (url.matches("(?is)sqlite3?:.*")) {
            return new Converted("jdbc:sqlite:" + url.replaceFirst("(?i)^sqlite3?:(//(/(?=/))?)?", ""), null);
        }
        Matcher parts = SERVER.matcher(url);
        if (!parts.matches()) {
            return new Converted(url, null);
        }
        String scheme = parts.group("scheme").toLowerCase(Locale.ROOT).replaceFirst("^postgres$", "postgresql");
        Map<String, String> settings = new LinkedHashMap<>();
        for (String setting : requireNonNullElse(parts.group("settings"), "").split("&", -1)) {
            String[] pair = setting.split("=", 2);
            if (!setting.isEmpty()) {
                translate(scheme, pair[0], pair.length == 2 ? pair[1] : "", settings);
            }
        }
        String hosts = requireNonNullElse(settings.remove("host"), parts.group("hosts"));
        String port = settings.remove("port");
        String database =
                requireNonNullElse(settings.remove("dbname"), requireNonNullElse(parts.group("database"), ""));
        String user = Optional.ofNullable(settings.remove("user")).orElse(parts.group("login"));
        if (hosts.matches("(?is)(/|%2F).*") || settings.containsKey("socket")) {
            throw XferException.usage(
                    "xfer connects over TCP, and not through a socket file. Name a host, such as localhost.");
        }
        return new Converted(
                "jdbc:" + scheme + "://" + hosts + (port == null ? "" : ":" + port) + "/" + database.replace("+", "%2B")
                        + settings.entrySet().stream()
                                .map(setting -> setting.getKey() + "=" + setting.getValue())
                                .collect(joining("&", settings.isEmpty() ? "" : "?", "")),
                user == null || user.isEmpty() ? null : Names.percentDecoded(user));
    }

    /** Drivers ignore a setting that they do not know, which for one of TLS would mean a connection in the clear. */
    private static void translate(String scheme, String name, String value, Map<String, String> settings) {
        String plain = name.toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
        if (scheme.equals("postgresql")) {
            settings.put(PGJDBC.getOrDefault(name, name), value.replace("+", "%2B"));
        } else if (plain.matches("sslmode|ssl|tls")) {
            String mode = value.toUpperCase(Locale.ROOT)
                    .replace('-', '_')
                    .replaceFirst("^(TRUE|1|REQUIRE|TRUST)$", "REQUIRED")
                    .replaceFirst("^(FALSE|0|DISABLE)$", "DISABLED")
                    .replaceFirst("^VERIFY_FULL$", "VERIFY_IDENTITY");
            if (!SSL_MODES.containsKey(mode)) {
                throw XferException.usage(
                        "The URL's " + name + " takes disabled, preferred, required, verify_ca or verify_identity.");
            }
            settings.put("sslMode", scheme.equals("mysql") ? mode : SSL_MODES.get(mode));
        } else if (plain.equals("sslca") && scheme.equals("mariadb")) {
            settings.put("serverSslCert", value);
            settings.putIfAbsent("sslMode", "verify-ca");
        } else if (plain.matches("ssl(ca|capath|cert|key|verify.*|accept)")) {
            throw XferException.usage("The driver has no setting " + name
                    + ". Use its own, such as a key store's; see Connecting in the manual.");
        } else {
            settings.put(name, value);
        }
    }
}
