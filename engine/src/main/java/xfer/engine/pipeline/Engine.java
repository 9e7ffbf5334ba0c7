package xfer.engine.pipeline;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import xfer.api.Notes;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.database.Database;
import xfer.api.database.Endpoint;
import xfer.api.database.Session;
import xfer.api.database.SessionPool;
import xfer.api.file.FileFormat;
import xfer.api.file.FolderChecks;
import xfer.api.file.Layout;
import xfer.api.file.Storage;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Folders;
import xfer.api.pipeline.Plugins;
import xfer.api.pipeline.Warehouse;
import xfer.api.pipeline.WarehouseOptions;

/**
 * What an operation has at hand, in its own process or in the job jar's.
 *
 * @param failures those that ended its earlier attempts
 */
public record Engine(
        Plugins plugins,
        Storage storage,
        Backends backends,
        Endpoints endpoints,
        Limits limits,
        Run run,
        Watchdog watchdog,
        List<XferException> failures) {
    /** Up to this many connections are opened without asking the server whether it has room. */
    private static final int FEW_CONNECTIONS = 8;

    public static Engine of(
            Plugins plugins, Storage storage, Backends backends, Endpoints endpoints, Limits limits, Run run) {
        return new Engine(plugins, storage, backends, endpoints, limits, run, new Watchdog(plugins, run, 0), List.of());
    }

    /** An engine for one piece of work. It stops when this run does, and a watchdog looks after it until its run is closed. */
    public Engine watched(Run own, List<XferException> earlier) {
        return new Engine(
                plugins,
                storage,
                backends,
                endpoints,
                limits,
                own,
                new Watchdog(plugins, own, limits.stallSeconds()),
                earlier);
    }

    /** An engine for cleaning up, which this run's failure does not stop. */
    public Engine apart() {
        return of(plugins, storage, backends, endpoints, limits, new Run(line -> {}));
    }

    /** The failure after which the transfer started again in this way, if one did. */
    public Optional<XferException> retried(XferException.Retry how) {
        return failures.stream().filter(failure -> failure.retry() == how).findFirst();
    }

    /** Whether the last attempt found the work of earlier runs to be of no use. */
    public boolean afresh() {
        return !failures.isEmpty() && failures.get(failures.size() - 1).retry() == XferException.Retry.AFRESH;
    }

    /** An engine that reads the target of a copy, on this machine. */
    public Engine ofTarget() {
        return locally(Endpoints.of(endpoints.target()));
    }

    /** An engine whose plans run on this machine. */
    public Engine locally() {
        return locally(endpoints);
    }

    private Engine locally(Endpoints ends) {
        Backends local = new Backends(backends.local(), null, ClusterOptions.Choice.LOCAL);
        return new Engine(plugins, storage, local, ends, limits, run, watchdog, failures);
    }

    public Notes notes() {
        return run.notes();
    }

    public FileFormat format(Layout layout) {
        return plugins.format(layout);
    }

    public Folders folders() {
        return plugins.folders();
    }

    public Warehouse warehouse(WarehouseOptions options) {
        return plugins.warehouse(options.warehouse());
    }

    public Context context(FolderChecks checks) {
        return new Context(plugins, storage, run, checks, Context.Mode.ONCE);
    }

    /** What a task that runs here has at hand. */
    public Attempt attempt(Optional<Session> source, long id, long memory) {
        return new Attempt(plugins, storage, run, source, () -> open(Database.Access.LOAD), id, memory);
    }

    public Endpoint endpoint(Database.Access access) {
        return access == Database.Access.LOAD ? endpoints.target() : endpoints.source();
    }

    public Session connect(Database.Access access) {
        return Connections.open(plugins, endpoint(access), access);
    }

    /** A pool for connections that are needed only for a while. None is opened before it is borrowed. */
    public SessionPool pool(Database.Access access, int size) {
        return plugins.pools().apply(() -> connect(access), size);
    }

    /** How many of the wanted connections the server has room for. A few are taken without asking. */
    public static int connections(Session session, int wanted) throws SQLException {
        return wanted > FEW_CONNECTIONS ? session.connections(wanted) : wanted;
    }

    /** Registers a session that the run depends on. It is aborted when the run stops. */
    public Run.Registration watch(Session session, Database.Access access) {
        return watchdog.watch(session, endpoint(access));
    }

    /** A session of the caller's own, which is watched until the loan is closed. */
    public SessionPool.Loan open(Database.Access access) {
        Session session = connect(access);
        Run.Registration watched = watch(session, access);
        return new SessionPool.Lent(session, () -> {
            watched.close();
            session.close();
        });
    }
}
