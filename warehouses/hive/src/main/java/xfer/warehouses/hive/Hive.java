package xfer.warehouses.hive;

import java.io.IOException;
import java.net.URI;
import java.security.PrivilegedAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import xfer.api.XferException;
import xfer.api.database.Endpoint;
import xfer.api.file.FileFormat;
import xfer.api.file.Layout;
import xfer.api.file.ReadOptions;
import xfer.api.file.SourceFile;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.FileSource;
import xfer.api.pipeline.Published;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.Warehouse;
import xfer.api.pipeline.WarehouseOptions;
import xfer.backend.mapreduce.Hadoop;
import xfer.backend.mapreduce.WarehouseJar;
import xfer.files.read.FolderSource;
import xfer.values.text.JdbcUrls;
import xfer.warehouses.iceberg.Iceberg;
import xfer.warehouses.iceberg.catalog.Catalogs;
import xfer.warehouses.iceberg.catalog.OpenCatalog;

/** Hive and HCatalog. xfer writes a table's files itself, in the table's own format, and then tells the catalog. */
public record Hive(Configuration configuration, Endpoint endpoint) implements Warehouse {
    /** The jar's entry. */
    public static final class Jar implements WarehouseJar {
        @Override
        public List<Warehouse> warehouses(Configuration configuration, Endpoint endpoint) {
            Hive hive = new Hive(configuration, endpoint);
            return List.of(hive, new Iceberg(new Catalogs(Optional.of((uris, properties, io) -> {
                WarehouseJar.addSite(configuration, hive.name());
                return new OpenCatalog.Client(new IcebergCatalog(hive.metastore(uris), properties, io), () -> {});
            }))));
        }

        @Override
        public List<FileFormat> formats(Configuration configuration) {
            return List.of(new OrcFormat(configuration), new HiveText());
        }
    }

    @Override
    public String name() {
        return "hive";
    }

    private Catalog catalog(WarehouseOptions options) {
        WarehouseJar.addSite(configuration, name());
        Optional<String> url = endpoint.setting("--hs2-url");
        if (url.isPresent()) {
            Endpoint server = JdbcUrls.endpoint(
                    url.get(), user(options), endpoint.setting("--hs2-password").orElse(""), null, Map.of());
            return WarehouseJar.bounded(
                    configuration,
                    "HiveServer2 at " + server,
                    () -> logIn(options).doAs((PrivilegedAction<Catalog>)
                            () -> HiveServer.connect(server, WarehouseJar.stallMillis(configuration))));
        }
        return metastore(options.get("--hive-metastore").orElse(MetastoreLogin.uris(configuration)));
    }

    private Metastore metastore(String uris) {
        if (!uris.strip().matches("thrift://[\\w.-]+(:\\d+)?/?(\\s*,\\s*thrift://[\\w.-]+(:\\d+)?/?)*")) {
            throw XferException.usage(
                    "Name Hive with --hive-metastore thrift://host:9083 or with --hs2-url, or set HIVE_CONF_DIR to the folder of a hive-site.xml that has hive.metastore.uris.");
        }
        return new Metastore(
                Stream.of(uris.split(",")).map(uri -> URI.create(uri.strip())).toList(),
                new MetastoreLogin(configuration));
    }

    /** Logs in to HiveServer2 with the keytab. Files and jobs are still accessed as the login user. */
    private static UserGroupInformation logIn(WarehouseOptions options) throws IOException {
        Optional<String> keytab = options.get("--hs2-keytab");
        if (keytab.isEmpty()) {
            return UserGroupInformation.getCurrentUser();
        }
        if (!UserGroupInformation.isSecurityEnabled()) {
            throw XferException.usage(
                    "--hs2-keytab needs a kerberized cluster. Set HADOOP_CONF_DIR to the folder of its core-site.xml.");
        }
        try {
            return UserGroupInformation.loginUserFromKeytabAndReturnUGI(user(options), keytab.get());
        } catch (IOException e) {
            throw Hadoop.refused(user(options), keytab.get(), e);
        }
    }

    private static String user(WarehouseOptions options) {
        return options.get("--hs2-user").orElse(System.getProperty("user.name"));
    }

    @Override
    public Sink<Published> sink(WarehouseOptions options, String table, Layout layout, Context context)
            throws IOException {
        HiveOptions wanted = new HiveOptions(options, table, layout);
        Catalog catalog = catalog(options);
        try {
            return new HiveSink(catalog, wanted, context);
        } catch (IOException | RuntimeException e) {
            catalog.close();
            throw e;
        }
    }

    @Override
    public FileSource source(WarehouseOptions options, String name, ReadOptions reading, Context context)
            throws IOException {
        HiveOptions wanted = new HiveOptions(options, "", Layout.of("text", null, "UTC", false));
        try (Catalog catalog = catalog(options)) {
            HiveTable table = catalog.table(wanted.database(), wanted.table())
                    .orElseThrow(() -> XferException.failed(
                            "Hive table " + wanted.database() + "." + wanted.table() + " does not exist."));
            List<String> chosen = wanted.staticValues(table);
            List<SourceFile> files = new ArrayList<>();
            table.storing();
            for (List<String> values :
                    table.partitionKeys().isEmpty() ? List.of(List.<String>of()) : catalog.partitions(table)) {
                if (values.subList(0, chosen.size()).equals(chosen)) {
                    HiveTable part = values.isEmpty()
                            ? table
                            : catalog.partition(table, values).orElseThrow();
                    files.addAll(new HiveFiles(table, part, values, context)
                            .under(context.storage().resolve(part.location())));
                }
            }
            return new FolderSource(context, name, null, files, reading);
        }
    }
}
