package xfer.backend.mapreduce;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import xfer.api.XferException;
import xfer.api.file.Storage;
import xfer.files.s3.S3Storage;
import xfer.files.storage.LocalStorage;
import xfer.files.storage.ObjectStorage;
import xfer.files.storage.RoutedStorage;
import xfer.values.text.Failures;

/** All storage that a process with Hadoop has. Paths of this machine resolve to no scheme, and S3 is reached as it is without Hadoop. */
public final class HadoopStorage extends RoutedStorage {
    private final Configuration configuration;
    private final LocalStorage local = new LocalStorage();
    private final ClusterFiles cluster;
    private final Connectors connectors;
    private final S3Storage s3 = new S3Storage(this::property);

    HadoopStorage(Configuration configuration) {
        this.configuration = configuration;
        this.cluster = new ClusterFiles(configuration);
        this.connectors = new Connectors(cluster);
    }

    /** A secret may come from a credential provider. Hadoop's own defaults are for its own client. */
    private Optional<String> property(String name) {
        try {
            char[] secret = name.matches(".*[.-](key|token|password)")
                    ? configuration.getPasswordFromCredentialProviders(name)
                    : null;
            return secret != null
                    ? Optional.of(new String(secret))
                    : Hadoop.isDefault(configuration, name)
                            ? Optional.empty()
                            : Optional.ofNullable(configuration.get(name));
        } catch (IOException e) {
            throw XferException.failed(
                    "Cannot ask the credential providers for " + name + ": " + Failures.reason(e), e);
        }
    }

    static boolean isLocal(String path) {
        return path.startsWith("/");
    }

    /** A resolved path as Hadoop's libraries take it. They would look for a bare one on the cluster. */
    public static Path path(String resolved) {
        return isLocal(resolved) ? new Path("file", null, resolved) : new Path(resolved);
    }

    FileSystem system(String path) throws IOException {
        return cluster.system(path);
    }

    /** Properties with which tasks reach those of the paths that are on S3. They hold secrets. */
    Map<String, String> access(List<String> paths) {
        return s3.access(paths.stream().filter(S3Storage::holds).toList());
    }

    @Override
    protected Storage of(String path) {
        return isLocal(path)
                ? local
                : S3Storage.holds(path) ? s3 : ObjectStorage.needsConnector(path) ? connectors : cluster;
    }

    @Override
    public String resolve(String path) throws IOException {
        Optional<String> named = LocalStorage.scheme(path);
        URI usual = FileSystem.getDefaultUri(configuration);
        if (named.orElse(usual.getScheme()).equals("file")) {
            return local.resolve(path);
        }
        if (named.isEmpty() && S3Storage.holds(usual.toString())) {
            return s3.resolve(usual
                    + (isLocal(path)
                            ? ""
                            : "/user/" + UserGroupInformation.getCurrentUser().getShortUserName() + "/")
                    + path);
        }
        return (named.isEmpty() ? cluster : of(path)).resolve(path);
    }
}
