package xfer.engine.operations;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import xfer.api.Tagged;
import xfer.api.database.Endpoint;
import xfer.api.file.Pipe;
import xfer.engine.pipeline.ClusterOptions;
import xfer.engine.pipeline.Endpoints;
import xfer.engine.pipeline.Limits;
import xfer.engine.read.ReadOption;

/**
 * An operation with all that it needs, in a form that can be handed to another process.
 *
 * @param password where Hadoop is to find the password, if the command line could not
 */
public record Request(
        Operation operation,
        Endpoints endpoints,
        @Nullable StoredPassword password,
        Limits limits,
        ClusterOptions cluster) {
    /** A password that only Hadoop can read. */
    public sealed interface StoredPassword extends Tagged {}

    public record PasswordFile(String path) implements StoredPassword {}

    public record PasswordAlias(String alias) implements StoredPassword {}

    /** For an operation that needs no database. */
    public static Request of(Operation operation, ClusterOptions cluster) {
        return new Request(operation, Endpoints.of(Endpoint.NONE), null, Limits.NONE, cluster);
    }

    /** The stream that the operation reads or writes in the place of files. */
    public Optional<Pipe> pipe() {
        if (operation instanceof Export export && export.from() instanceof Export.FromPipe from) {
            return Optional.of(from.pipe());
        }
        if (operation instanceof Import read
                && read.into() instanceof Import.IntoPipe into
                && !read.options().contains(ReadOption.DRY_RUN)) {
            return Optional.of(into.pipe());
        }
        return Optional.empty();
    }

    public Request with(Operation other) {
        return new Request(other, endpoints, password, limits, cluster);
    }

    public Request with(Endpoints others) {
        return new Request(operation, others, password, limits, cluster);
    }

    public Request with(ClusterOptions other) {
        return new Request(operation, endpoints, password, limits, other);
    }

    /** With more settings for its first endpoint. */
    public Request with(Map<String, String> settings) {
        return with(endpoints.with(endpoints.source().with(settings)));
    }
}
