package xfer.warehouses.iceberg.catalog;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.SessionCatalog;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.util.PropertyUtil;
import xfer.api.XferException;
import xfer.api.database.Database;
import xfer.api.database.Endpoint;
import xfer.api.file.Storage;
import xfer.api.pipeline.Context;
import xfer.values.text.JdbcUrls;

/** Connects to the catalog that the flags name. */
public record Catalogs(Optional<Metastores> metastores) {
    /** The file of the catalog that a folder has if no other is named. */
    private static final String FILE = "catalog.db";

    /** Hive's metastore as a catalog, in a process that has its client. */
    @FunctionalInterface
    public interface Metastores {
        OpenCatalog.Client open(String uris, Map<String, String> properties, FileIO io);
    }

    /** Unless it is only read, a JDBC catalog's own file and tables are made if they are missing. */
    public OpenCatalog open(IcebergOptions options, Context context, Database.Access access) throws IOException {
        Map<String, String> users = options.properties();
        Map<Map<String, String>, Supplier<Map<String, String>>> shared = new ConcurrentHashMap<>();
        Function<Map<String, String>, FileIO> files = properties ->
                new StorageIO(context.storage(), properties, new StoreAccess(context.storage(), users, shared));
        Optional<String> named = options.given().get("--iceberg-catalog");
        String url = named.isPresent() ? named.get() : "jdbc:sqlite:" + ownFile(options, context.storage(), access);
        boolean http = url.matches("(?is)https?://.*");
        if (http && !url.matches("(?i)https?://[^\\s@?#]+")) {
            throw XferException.usage(
                    "The URL of a REST catalog has no login and no query. Give a token in XFER_ICEBERG_TOKEN, and settings with --iceberg-property.");
        }
        Endpoint endpoint = JdbcUrls.endpoint(
                url,
                users.get("jdbc.user"),
                users.get("jdbc.password"),
                null,
                PropertyUtil.propertiesWithPrefix(users, "jdbc."));
        Refusals refusals = Refusals.of(endpoint.address(), users);
        return refusals.around(() -> new OpenCatalog(
                http
                        ? rest(url, users, files)
                        : url.startsWith("thrift://")
                                ? metastores.orElseThrow().open(url, users, files.apply(users))
                                : SqlCatalog.open(context.plugins(), endpoint, access, users, files),
                refusals));
    }

    private static String ownFile(IcebergOptions options, Storage storage, Database.Access access) throws IOException {
        String folder = storage.resolve(
                options.given()
                        .get("--warehouse-dir")
                        .orElseThrow(
                                () -> XferException.usage(
                                        "Name the catalog with --iceberg-catalog, or a folder that keeps its own with --warehouse-dir.")));
        if (!folder.startsWith("/") || folder.contains("?")) {
            throw XferException.usage("A catalog's SQLite file cannot be in " + folder
                    + ". Name a catalog, as in --iceberg-catalog sqlite:catalog.db.");
        }
        if (access != Database.Access.READ) {
            storage.makeFolders(folder);
        }
        return Storage.child(folder, FILE);
    }

    private static OpenCatalog.Client rest(
            String url, Map<String, String> users, Function<Map<String, String>, FileIO> files) {
        Map<String, String> properties = new HashMap<>(Map.of(
                CatalogProperties.URI,
                url,
                "header.X-Iceberg-Access-Delegation",
                "vended-credentials",
                RESTCatalogProperties.METRICS_REPORTING_ENABLED,
                "false",
                "rest.client.user-agent",
                "xfer",
                "rest.client.connection-timeout-ms",
                "10000",
                "rest.client.socket-timeout-ms",
                "120000"));
        properties.putAll(users);
        String login = properties.getOrDefault(
                "rest.auth.type", Boolean.parseBoolean(properties.get("rest.sigv4-enabled")) ? "sigv4" : "none");
        if (!login.matches("(?i)none|basic|oauth2")) {
            throw XferException.usage("xfer does not log in to a catalog with " + login
                    + ". It takes a token, or OAuth's client credentials.");
        }
        // Only the library's session catalog takes a storage of one's own.
        RESTSessionCatalog sessions = new RESTSessionCatalog(
                config -> HTTPClient.builder(config)
                        .uri(config.get(CatalogProperties.URI))
                        .withHeaders(RESTUtil.configHeaders(config))
                        .build(),
                (session, config) -> files.apply(config));
        sessions.initialize("rest", properties);
        return new OpenCatalog.Client(sessions.asCatalog(SessionCatalog.SessionContext.createEmpty()), sessions);
    }
}
