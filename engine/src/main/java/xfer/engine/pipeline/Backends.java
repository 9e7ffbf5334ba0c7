package xfer.engine.pipeline;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.pipeline.Footprint;

/** Picks where a plan runs. The cluster is null if there is none. */
public record Backends(Backend local, @Nullable Cluster cluster, ClusterOptions.Choice choice) {
    /** A backend whose tasks are other processes, on other machines. */
    public interface Cluster extends Backend {
        /** Whether its tasks can reach the path. */
        boolean reaches(String path);

        /** Whether so much reading is worth the start of a job. */
        boolean worthwhile(Footprint read);
    }

    /** Whether the user insists on the cluster. */
    public boolean forced() {
        return choice == ClusterOptions.Choice.YARN;
    }

    /**
     * Picks the backend. Unless the user chose, a plan stays local if only local readers can share its snapshot, or if it reads
     * a single file.
     */
    Backend pick(Plan plan, boolean shareable) {
        if (choice == ClusterOptions.Choice.LOCAL || (cluster == null && !forced())) {
            return local;
        }
        if (cluster == null) {
            throw XferException.usage(
                    "--backend yarn needs a cluster. Set HADOOP_CONF_DIR to a folder whose mapred-site.xml sets mapreduce.framework.name to yarn.");
        }
        Footprint read = plan.reads();
        Footprint all = Footprint.sum(List.of(plan.writes(), read));
        Optional<String> unreachable = Stream.concat(
                        all.databases().stream().filter(database -> database.startsWith("jdbc:sqlite:")),
                        all.paths().stream().filter(path -> !cluster.reaches(path)))
                .findFirst();
        boolean suitable = shareable && (read.hasDatabase() || read.paths().size() > 1);
        if (forced() && unreachable.isPresent()) {
            throw XferException.usage("Tasks on the cluster cannot reach " + unreachable.get()
                    + ", which is on this machine. Use --backend local.");
        }
        return forced() || (unreachable.isEmpty() && suitable && cluster.worthwhile(read)) ? cluster : local;
    }
}
