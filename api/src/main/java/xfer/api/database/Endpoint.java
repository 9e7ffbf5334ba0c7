package xfer.api.database;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is and how to log in. It holds secrets, so it is never part of a plan, and prints without them.
 *
 * @param address the URL with no login and no settings
 * @param properties for the driver
 * @param settings xfer's own, which no driver gets
 */
public record Endpoint(
        String url,
        String address,
        @Nullable String user,
        @Nullable String password,
        @Nullable String driver,
        Map<String, String> properties,
        Map<String, String> settings) {
    /** For an operation that needs no database. */
    public static final Endpoint NONE = new Endpoint("", "", null, null, null, Map.of(), Map.of());

    /** A setting: where the names in the user's SQL are looked for first. */
    public static final String SCHEMA = "schema";

    /** A setting: the encoding of text that the database keeps as mere bytes. */
    public static final String ENCODING = "encoding";

    /** This endpoint without a driver's property, which is removed from the URL too. */
    public Endpoint without(String name) {
        Map<String, String> others = new HashMap<>(properties);
        others.keySet().removeIf(name::equalsIgnoreCase);
        return new Endpoint(
                url.replaceAll("(?i)(?<=[?&])" + name + "=[^&]*&?", ""),
                address,
                user,
                password,
                driver,
                others,
                settings);
    }

    /** The same, with properties that win over those in the URL. */
    public Endpoint overriding(Map<String, String> others) {
        Endpoint rest = this;
        for (String name : others.keySet()) {
            rest = rest.without(name);
        }
        Map<String, String> all = new HashMap<>(rest.properties);
        all.putAll(others);
        return new Endpoint(rest.url, address, user, password, driver, all, settings);
    }

    public Endpoint withPassword(String secret) {
        return new Endpoint(url, address, user, secret, driver, properties, settings);
    }

    public Endpoint with(Map<String, String> more) {
        Map<String, String> all = new HashMap<>(settings);
        all.putAll(more);
        return new Endpoint(url, address, user, password, driver, properties, all);
    }

    /** What the driver gets: xfer's defaults, under the user's properties and login. */
    public Properties driverProperties(Map<String, String> defaults) {
        Properties all = new Properties();
        all.putAll(defaults);
        all.putAll(properties);
        if (user != null) {
            all.setProperty("user", user);
        }
        if (password != null) {
            all.setProperty("password", password);
        }
        return all;
    }

    /** A driver's property that the user gave, in the URL or not. */
    public Optional<String> property(String name) {
        Matcher inUrl = Pattern.compile("[?&;]" + name + "=([^&;]*)").matcher(url);
        return inUrl.find() ? Optional.of(inUrl.group(1)) : Optional.ofNullable(properties.get(name));
    }

    public Optional<String> setting(String name) {
        return Optional.ofNullable(settings.get(name));
    }

    @Override
    public String toString() {
        return address;
    }
}
