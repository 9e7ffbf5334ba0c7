package xfer.values.text;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.database.Endpoint;

/** Reads the URLs that users give, and takes logins and passwords out of them. */
public final class JdbcUrls {
    /**
     * Matches "user:password@" in a URL. Digits after the colon are a port, not a password, if the "@" belongs to a later
     * setting.
     */
    private static final Pattern USER_INFO = Pattern.compile(
            "(?s)^([^/]*//)([^:/?;\\[(]*):(?!\\d+[/?;,][^@]*=)(.*?)@(?=[^@/?;]*(?:[/?;](?:[^@]*$|[^@]*=)|$))");

    private JdbcUrls() {}

    /** Takes "user:password@" out of the URL: most drivers do not know that form, and quote it in their errors. */
    public static Endpoint endpoint(
            String url,
            @Nullable String user,
            @Nullable String password,
            @Nullable String driver,
            Map<String, String> properties) {
        Matcher login = USER_INFO.matcher(url);
        boolean both = login.find();
        DatabaseUrls.Converted bare = DatabaseUrls.jdbc(both ? login.group(1) + url.substring(login.end()) : url);
        return new Endpoint(
                bare.url(),
                address(bare.url()),
                user != null ? user : both ? Names.percentDecoded(login.group(2)) : bare.user(),
                password == null && both ? Names.percentDecoded(login.group(3)) : password,
                driver,
                properties,
                Map.of());
    }

    private static String address(String url) {
        String safe = Secrets.redact(url);
        Matcher database = Pattern.compile("(?i);database(name)?=[^;]*").matcher(safe);
        return safe.replaceFirst("(?s)[?;].*", "") + (database.find() ? database.group() : "");
    }

    /** The start of a URL, such as {@code jdbc:mysql:}, which tells the kind of database. */
    public static String scheme(String url) {
        return url.replaceFirst("(?s)^(jdbc:\\w+:).*", "$1");
    }

    /** The URL as it may be stored: whole, but for its passwords. */
    public static String withoutSecrets(String url) {
        return Secrets.withoutSettings(USER_INFO.matcher(url).replaceFirst("$1"))
                .replaceFirst("(jdbc:oracle:\\w+:)[^@]*\\*\\*\\*@", "$1@")
                .replaceFirst("[?&]$", "");
    }

    /** A password file's first line. Spaces in it count, as they may be part of the password. */
    public static String passwordIn(String file) {
        return file.replaceFirst("^\uFEFF", "")
                .lines()
                .filter(line -> !line.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** Text that is no JDBC URL is not shown, since a password could be anywhere in it. */
    public static XferException notJdbc() {
        return XferException.usage(
                "xfer has no driver for that URL. Here a URL starts with postgres://, mysql://, mariadb://, sqlite: or jdbc:.");
    }
}
