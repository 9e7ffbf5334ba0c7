package xfer.backend.mapreduce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.apache.hadoop.security.UserGroupInformation;
import xfer.api.XferException;
import xfer.api.file.Storage;
import xfer.engine.pipeline.ClusterOptions;
import xfer.engine.pipeline.Endpoints;
import xfer.files.s3.S3Storage;
import xfer.values.text.Json;
import xfer.values.text.Secrets;

/** Configures jobs, and keeps the user's private folder on the cluster: the job jars, and a folder for each run. */
record Jobs(
        Configuration configuration,
        HadoopStorage storage,
        ClusterOptions options,
        Endpoints endpoints,
        MapTask.Entry entry) {
    static final String ZONE = "xfer.zone";
    private static final FsPermission PRIVATE = new FsPermission(FsAction.ALL, FsAction.NONE, FsAction.NONE);

    /** The user's private folder. Code from it runs as the user, so nobody else may be able to write to it. */
    String home() throws IOException {
        String home = storage.resolve(configuration.get("xfer.home", ".xfer"));
        FileSystem system = storage.system(home);
        if (!storage.exists(home)) {
            system.mkdirs(new Path(home), PRIVATE);
        }
        FileStatus status = system.getFileStatus(new Path(home));
        FsPermission permission = status.getPermission();
        if (!status.getOwner().equals(UserGroupInformation.getCurrentUser().getShortUserName())
                || permission.getGroupAction().or(permission.getOtherAction()).implies(FsAction.WRITE)) {
            throw XferException.failed("Other users can write to " + home
                    + ", which holds code that runs as you. Make it yours alone, or name another with -D xfer.home=.");
        }
        return home;
    }

    /** Uploads the job jar unless this version is there. Nodes keep their copies between jobs too. */
    private Path jar(String home, String runFolder) throws IOException {
        Path jar = new Path(home, "xfer-" + entry.hash() + ".jar");
        FileSystem system = storage.system(home);
        if (!system.exists(jar)) {
            Path draft = new Path(runFolder, "job.jar");
            try (OutputStream out = system.create(draft)) {
                Files.copy(java.nio.file.Path.of(entry.jar()), out);
            }
            system.rename(draft, jar); // fails only if another run has just done the same
        }
        return jar;
    }

    /** A small job runs in its application master, which saves starting a container. */
    Job configure(String home, String runFolder, String name, int tasks, boolean small, List<String> paths)
            throws IOException {
        for (WarehouseJar warehouse : WarehouseJar.all()) {
            warehouse.obtainTokens(configuration);
        }
        Job job = Job.getInstance(configuration, requireNonNullElse(options.jobName(), "xfer " + name));
        Configuration settings = job.getConfiguration();
        job.setInputFormatClass(EmptySplits.class);
        job.setMapperClass(entry.mapper());
        job.setOutputFormatClass(NullOutputFormat.class);
        job.setNumReduceTasks(0);
        job.setSpeculativeExecution(false);
        job.addFileToClassPath(jar(home, runFolder));
        // A class loader of its own prefers the jar's drivers and libraries to the older ones on the cluster's class
        // path.
        settings.setBoolean(
                MRJobConfig.MAPREDUCE_JOB_CLASSLOADER,
                !settings.getBoolean(MRJobConfig.MAPREDUCE_JOB_USER_CLASSPATH_FIRST, false));
        settings.setInt(MRJobConfig.NUM_MAPS, tasks);
        settings.setBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, small);
        settings.setBoolean(MRJobConfig.SETUP_CLEANUP_NEEDED, false);
        settings.set(
                MRJobConfig.JOB_TAGS,
                (settings.get(MRJobConfig.JOB_TAGS, "") + "," + tag(runFolder)).replaceFirst("^,", ""));
        settings.set(MapTask.RUN_FOLDER, runFolder);
        settings.set(ZONE, TimeZone.getDefault().getID());
        if (options.javaHome() != null) {
            for (String environment : List.of(MRJobConfig.MR_AM_ENV, MRJobConfig.MAP_ENV, MRJobConfig.REDUCE_ENV)) {
                settings.set(environment + ".JAVA_HOME", options.javaHome());
            }
        }
        String tokens = System.getenv(UserGroupInformation.HADOOP_TOKEN_FILE_LOCATION);
        if (tokens != null) { // they are the launcher's, such as Oozie's, and must outlive this job
            settings.set(MRJobConfig.MAPREDUCE_JOB_CREDENTIALS_BINARY, tokens);
            settings.setBoolean(MRJobConfig.JOB_CANCEL_DELEGATION_TOKEN, false);
        }
        Map<String, String> secrets = takeSecrets(settings);
        secrets.putAll(storage.access(paths));
        job.getCredentials().addSecretKey(MapTask.PROPERTIES, Json.line(secrets).getBytes(UTF_8));
        job.getCredentials()
                .addSecretKey(MapTask.ENDPOINTS, Json.line(endpoints).getBytes(UTF_8));
        TokenCache.obtainTokensForNamenodes(
                job.getCredentials(),
                Stream.concat(Stream.of(runFolder), paths.stream().filter(path -> !S3Storage.holds(path)))
                        .map(Path::new)
                        .toArray(Path[]::new),
                settings);
        return job;
    }

    /** Takes the secrets out of a job's configuration, which anyone who may see the job can read. */
    private static Map<String, String> takeSecrets(Configuration settings) {
        Map<String, String> secrets = new HashMap<>();
        for (Map.Entry<String, String> property : settings) {
            if (Secrets.inProperty(property.getKey(), property.getValue())) {
                secrets.put(property.getKey(), property.getValue());
            }
        }
        secrets.keySet().forEach(settings::unset);
        return secrets;
    }

    static String tag(String runFolder) {
        return "xfer-" + Storage.name(runFolder);
    }
}
