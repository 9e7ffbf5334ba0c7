package xfer.engine.changes;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import xfer.api.Notes;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.database.ChangeLog;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Retries;
import xfer.engine.read.SourceDatabase;
import xfer.values.process.Threads;
import xfer.values.text.Failures;
import xfer.values.text.Secrets;

/** Brings a replica level with its source's log, once or until a signal. After a failure it goes on from what the sinks have committed. */
public final class Replication implements Retries.Rounds {
    /** The warning for a slot that may hold any amount of log. */
    public static final String UNBOUNDED =
            "Warning: nothing bounds the log that a slot holds, so one that is no longer read fills the server's disk."
                    + " Set max_slot_wal_keep_size, and remove a slot that is no longer needed with xfer slots --drop.";

    private static final long SHOWN_EVERY_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long POLL_MILLIS = 20;
    private static final int DIGEST_LENGTH = 12;

    /**
     * What a run did to one table.
     *
     * @param loaded how many rows its last snapshot had; null if it needed none
     * @param reason why that was not its first, as words that follow "since"
     * @param moments when the runs began that read the snapshot, if it was resumed
     */
    public record Applied(
            String source,
            String target,
            ChangeCounts changes,
            long rows,
            @Nullable Long loaded,
            String reason,
            List<String> moments) {
        Applied then(Applied later) {
            Applied load = later.loaded != null ? later : this;
            return new Applied(
                    source,
                    target,
                    changes.plus(later.changes),
                    rows + later.rows,
                    load.loaded,
                    load.reason,
                    load.moments);
        }
    }

    /**
     * What a run did.
     *
     * @param missing the statements that a dry run found to be needed
     */
    public record Outcome(List<Applied> tables, String position, ChangeLog.@Nullable Slot slot, List<String> missing) {}

    private final Engine engine;
    private final Following following;
    private final Function<Engine, SourceDatabase> sources;
    private final Replica.Opener replicas;
    private final Map<String, Applied> tables = new LinkedHashMap<>();
    private volatile boolean ending;
    private long rounds;
    private List<String> announced = List.of();
    private long shownAt;
    private long unshown;
    private long longestLag;
    private boolean level;
    private String held = "";

    public Replication(
            Engine engine, Following following, Function<Engine, SourceDatabase> sources, Replica.Opener replicas) {
        this.engine = engine.locally();
        this.following = following;
        this.sources = sources;
        this.replicas = replicas;
    }

    public Outcome run() {
        while (true) {
            Optional<Outcome> outcome = Retries.run(engine, Retries.Commits.AT_THE_END, this, attempt -> {
                try (Run.Registration busy = attempt.run().busy();
                        SourceDatabase source = sources.apply(attempt);
                        Replica replica = replicas.open(attempt, source)) {
                    return new Follower(attempt, this, source, replica).run();
                }
            });
            if (outcome.isPresent()) {
                return outcome.get();
            }
        }
    }

    /** Once the run is ending, its rounds no longer make up for failures, so that it cannot start again for ever. */
    @Override
    public long committed() {
        return ending() ? 0 : rounds;
    }

    /** A table may change between any two statements. And the marks tell what was committed, so even a commit whose outcome is unknown may be followed by another. */
    @Override
    public XferException judged(XferException failure) {
        if (failure.category() == XferException.Category.RESTART || Failures.definitionChanged(failure)) {
            return failure.retrying(XferException.Retry.WITH_NEW_DEFINITIONS);
        }
        boolean passes = failure.category() == XferException.Category.OUTCOME_UNKNOWN
                || (failure.category() == XferException.Category.OUTAGE && failure.getCause() instanceof SQLException);
        return passes && rounds > 0 && following.has(Following.Option.CONTINUOUS)
                ? new XferException(XferException.Category.LOST_CONNECTION, failure.getMessage(), failure)
                : failure;
    }

    /** The failure after which the tables are looked at again. */
    static XferException changing() {
        return XferException.failed("The source's tables keep changing. Run the command again.")
                .retrying(XferException.Retry.WITH_NEW_DEFINITIONS);
    }

    /** Short enough for a server's names, and for a mark to hold many. */
    static String digest(String text) {
        String whole = Secrets.digest("." + text);
        return whole.substring(whole.length() - DIGEST_LENGTH);
    }

    Following following() {
        return following;
    }

    boolean afresh() {
        return rounds == 0 && following.has(Following.Option.AFRESH);
    }

    boolean ending() {
        return ending || !following.has(Following.Option.CONTINUOUS);
    }

    /** Records a round. The lag is the longest that one of its changes can have waited. */
    void record(List<Applied> round, long lagNanos) {
        round.forEach(table -> tables.merge(table.source(), table, Applied::then));
        rounds++;
        if (!following.has(Following.Option.CONTINUOUS)) {
            return;
        }
        Notes notes = engine.notes();
        List<String> news = new ArrayList<>(notes.take());
        round.stream()
                .filter(table -> table.loaded() != null)
                .map(table -> table.target() + ": " + loaded(table))
                .forEach(news::add);
        news.stream().filter(note -> !announced.contains(note)).forEach(notes::announce);
        announced = round.isEmpty() ? announced : news;
        if (rounds == 1) {
            engine.run().progress().end();
            engine.run().endOnSignal(() -> ending = true);
            notes.announce("Following the log. Ctrl-C or SIGTERM ends the run, after a last round.");
        }
        showLag(round.stream().mapToLong(table -> table.changes().all()).sum(), lagNanos);
    }

    /** A continuous run has no closing report for a long time, so it tells of its slot as it goes. */
    void observe(ChangeLog.Slot slot) {
        held = " The slot holds " + slot.heldBytes() / 1_000_000 + " MB of log.";
        if (rounds == 1 && !slot.bounded()) {
            engine.notes().announce(UNBOUNDED);
        }
    }

    /** The words that follow the name of a table that was read whole. */
    public static String loaded(Applied table) {
        return "loaded whole, with " + table.loaded() + " rows"
                + (table.reason().isEmpty() ? "." : ", since " + table.reason() + ".");
    }

    private void showLag(long changes, long lagNanos) {
        unshown += changes;
        longestLag = changes > 0 ? Math.max(longestLag, lagNanos) : longestLag;
        long now = System.nanoTime();
        if ((unshown > 0 || !level) && (rounds == 1 || now - shownAt >= SHOWN_EVERY_NANOS)) {
            engine.notes()
                    .announce((unshown == 0
                                    ? "Level with the source."
                                    : "Applied " + unshown + " changes, with a lag of at most "
                                            + BigDecimal.valueOf(longestLag / 10_000_000, 2) + " s.")
                            + held);
            level = unshown == 0;
            unshown = 0;
            longestLag = 0;
            shownAt = now;
        }
    }

    /** Waits until the round after the one that began at this time is due. */
    void pause(Run run, long began) {
        while (!ending && System.nanoTime() - began < TimeUnit.MILLISECONDS.toNanos(following.intervalMillis())) {
            run.check();
            Threads.sleep(POLL_MILLIS);
        }
    }

    List<Applied> tables() {
        return List.copyOf(tables.values());
    }
}
