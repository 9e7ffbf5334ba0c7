package xfer.backend.mapreduce;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import xfer.api.XferException;
import xfer.api.database.Endpoint;
import xfer.api.file.FileFormat;
import xfer.api.pipeline.Plugins;
import xfer.api.pipeline.Warehouse;
import xfer.values.process.Environment;
import xfer.values.process.Threads;
import xfer.values.text.Failures;

/** What a warehouse's jar adds to a process that has it on its class path. */
public interface WarehouseJar {
    /** The configuration is the one that jobs get, so a warehouse may add its own to it. The endpoint holds its secrets. */
    List<Warehouse> warehouses(Configuration configuration, Endpoint endpoint);

    default List<FileFormat> formats(Configuration configuration) {
        return List.of();
    }

    /** Called as a job is made, whose tasks have no Kerberos ticket. They get the current user's delegation tokens. */
    default void obtainTokens(Configuration configuration) throws IOException {}

    static List<WarehouseJar> all() {
        return ServiceLoader.load(WarehouseJar.class, WarehouseJar.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }

    static Plugins added(Plugins base, Configuration configuration, Endpoint endpoint) {
        List<WarehouseJar> jars = all();
        return base.with(
                jars.stream()
                        .flatMap(jar -> jar.formats(configuration).stream())
                        .toList(),
                jars.stream()
                        .flatMap(jar -> jar.warehouses(configuration, endpoint).stream())
                        .toList());
    }

    /** Reads a product's site file, such as hive-site.xml, from where its own tools would. What -D set still wins. */
    static void addSite(Configuration configuration, String product) {
        String prefix = product.toUpperCase(Locale.ROOT);
        Stream.of(
                        Environment.variable(prefix + "_CONF_DIR"),
                        Environment.variable(prefix + "_HOME").map(home -> home + "/conf"),
                        Environment.variable("HADOOP_CONF_DIR"),
                        Optional.of("/etc/" + product + "/conf"))
                .flatMap(Optional::stream)
                .map(folder -> Path.of(folder, product + "-site.xml"))
                .filter(Files::isReadable)
                .findFirst()
                .ifPresent(file -> configuration.addResource(new org.apache.hadoop.fs.Path(file.toUri())));
    }

    /** How long a server that did answer may stay silent. */
    static int stallMillis(Configuration configuration) {
        return (int) Math.min(Integer.MAX_VALUE, 1000L * configuration.getInt("xfer.warehouse.stall", 120));
    }

    /** Calls a client that would wait for ever for a server that is down. */
    static <T> T bounded(Configuration configuration, String what, Callable<T> call) {
        long seconds = configuration.getLong("xfer.warehouse.timeout", 30);
        try {
            return Threads.start("xfer-warehouse", call)
                    .orTimeout(seconds, TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            Throwable cause = requireNonNull(e.getCause());
            throw cause instanceof XferException known
                    ? known
                    : XferException.failed(
                            cause instanceof TimeoutException
                                    ? what + " did not answer in " + seconds
                                            + " seconds. Check that it is running, and its address."
                                    : what + " refused: " + Failures.reason(cause),
                            cause);
        }
    }
}
