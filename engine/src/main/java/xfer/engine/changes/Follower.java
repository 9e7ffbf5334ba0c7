package xfer.engine.changes;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.database.Subscription;
import xfer.api.file.Mark;
import xfer.engine.pipeline.Engine;
import xfer.engine.read.SourceDatabase;
import xfer.values.text.Failures;

/**
 * Follows a log for as long as its tables stay as they are. Each round reads the log up to one moment, reads what that does not tell
 * from a snapshot of the same moment, commits both with the position, and only then confirms that to the server.
 */
final class Follower {
    /** Quiet tables get a new mark only now and then, so that they cost a continuous run little, and yet do not hold the log. */
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(10);

    private static final int QUIET_ROUNDS = 12;

    /** Each further moment may bring the need for another table's snapshot. After so many, all tables get one. */
    private static final int MOMENTS = 2;

    private final Engine engine;
    private final Replication replication;
    private final Following following;
    private final Replica replica;
    private final SourceDatabase source;
    private final List<FollowedTable> tables = new ArrayList<>();
    private List<String> listed = List.of();
    private String position = "";
    private boolean kept;

    Follower(Engine engine, Replication replication, SourceDatabase source, Replica replica) {
        this.engine = engine;
        this.replication = replication;
        this.following = replication.following();
        this.replica = replica;
        this.source = source;
    }

    /** Empty if a sink has committed an earlier run's position, so that the log has to be read again from there. */
    Optional<Replication.Outcome> run() throws SQLException, IOException {
        Enrolment enrolment = new Enrolment(engine, following, source, replica);
        try (Subscription subscription = enrolment.subscribe(replication.afresh())) {
            List<String> missing = enrolment.missing(subscription);
            if (following.has(Following.Option.DRY_RUN)) {
                return Optional.of(new Replication.Outcome(
                        List.of(), "", subscription.slot().orElse(null), missing));
            }
            try {
                listed = listing();
                if (!listed.isEmpty()
                        && source.relations().size() != replica.tables().size()) {
                    throw Replication.changing();
                }
                tables.addAll(enrolment.start(subscription, replication.afresh()));
                if (!follow(subscription)) {
                    return Optional.empty();
                }
            } catch (SQLException | IOException | RuntimeException e) {
                XferException failure = Failures.of(e);
                enrolment.undo(subscription, failure, kept);
                throw failure;
            }
            replica.finish();
            subscription.finish();
            return Optional.of(new Replication.Outcome(
                    replication.tables(),
                    Mark.Log.shown(position),
                    subscription.slot().orElse(null),
                    List.of()));
        }
    }

    /** The names of the source's tables, if a new one would have to be followed too. */
    private List<String> listing() throws SQLException {

        return following.has(Following.Option.CONTINUOUS) && source.namesTables()
                ? source.session().tables(source.request().schema())
                : List.of();
    }

    private boolean follow(Subscription subscription) throws SQLException, IOException {
        long quiet = Math.max(QUIET_NANOS, QUIET_ROUNDS * TimeUnit.MILLISECONDS.toNanos(following.intervalMillis()));
        long previous = System.nanoTime();
        for (long due = previous; ; ) {
            boolean last = replication.ending();
            long began = System.nanoTime();
            boolean all = last || began - due >= 0;
            List<Replication.Applied> round = round(subscription, all);
            long ended = System.nanoTime();
            replication.record(round, ended - previous);
            if (round.stream().anyMatch(table -> !table.moments().isEmpty())) {
                return false;
            }
            subscription.confirm(
                    tables.stream().map(table -> logOf(table.held()).position()).toList());
            if (last) {
                return true;
            }
            if (all) {
                subscription.slot().ifPresent(replication::observe);
            }
            due = all ? ended + quiet : due;
            previous = began;
            replication.pause(engine.run(), began);
        }
    }

    private static Mark.Log logOf(Optional<Mark> mark) {
        return mark.map(Mark::log).orElseThrow();
    }

    /** Commits the tables that have changed, or all of them. */
    private List<Replication.Applied> round(Subscription subscription, boolean all) throws SQLException, IOException {
        try (Backlog backlog = new Backlog(engine.run(), tables.size(), following)) {
            read(subscription, backlog);
            List<Delivery> deliveries = new ArrayList<>();
            for (FollowedTable table : tables) {
                Delivery delivery = table.delivery(backlog, position);
                if (all || !delivery.quiet()) {
                    deliveries.add(delivery);
                }
            }
            List<Replica.Committed> committed = deliveries.isEmpty() ? List.of() : apply(subscription, deliveries);
            source.thaw();
            List<Replication.Applied> progress = new ArrayList<>();
            for (int i = 0; i < deliveries.size(); i++) {
                progress.add(record(deliveries.get(i), committed.get(i), backlog));
            }
            return progress;
        }
    }

    private Replication.Applied record(Delivery delivery, Replica.Committed committed, Backlog backlog) {
        FollowedTable table = delivery.followed();
        ChangeCounts changes = table.position().isEmpty() ? ChangeCounts.NONE : backlog.counts(table.index());
        long history = delivery.history() && delivery.base() > 0 ? changes.all() + 1 : 0;
        Mark mark = requireNonNull(committed.reached().mark());
        tables.set(table.index(), table.committed(mark));
        return new Replication.Applied(
                delivery.name(),
                table.target(),
                changes,
                committed.rows(),
                delivery.whole() ? committed.rows() - history : null,
                table.reload(backlog).orElse(""),
                committed.reached().moments());
    }

    /** Reads the log up to a moment whose snapshot has all the tables that need one. Mostly none does. */
    private void read(Subscription subscription, Backlog backlog) throws SQLException, IOException {
        List<FollowedTable> frozen = needing(backlog);
        for (int moments = 1; ; moments++) {
            source.freeze(frozen.stream().map(table -> table.table().relation()).toList(), subscription::snapshot);
            position = subscription.read(frozen.isEmpty() ? Optional.empty() : source.snapshot(), backlog);
            if (subscription.outdated() || !listing().equals(listed)) {
                throw Replication.changing();
            }
            List<FollowedTable> needed = needing(backlog);
            if (frozen.containsAll(needed)) {
                return;
            }
            source.thaw();
            frozen = moments < MOMENTS ? needed : List.copyOf(tables);
        }
    }

    private List<FollowedTable> needing(Backlog backlog) {
        return tables.stream().filter(table -> table.needsSnapshot(backlog)).toList();
    }

    /** The source's sessions outlast the round, but a long commit must not be taken for their stall. */
    private List<Replica.Committed> apply(Subscription subscription, List<Delivery> deliveries)
            throws SQLException, IOException {
        List<Run.Registration> released = new ArrayList<>();
        try {
            return replica.apply(
                    source.continued(source::verify, () -> {
                        source.thaw();
                        released.add(
                                engine.watchdog().overlook(engine.endpoints().source()));
                    }),
                    deliveries,
                    () -> {
                        kept = true;
                        subscription.keep();
                    });
        } finally {
            released.forEach(Run.Registration::close);
        }
    }
}
