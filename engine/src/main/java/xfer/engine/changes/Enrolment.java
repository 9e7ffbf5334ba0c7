package xfer.engine.changes;

import static java.util.stream.Collectors.toCollection;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import xfer.api.XferException;
import xfer.api.database.ChangeLog;
import xfer.api.database.Database;
import xfer.api.database.Selected;
import xfer.api.database.Session;
import xfer.api.database.Subscription;
import xfer.api.file.Mark;
import xfer.engine.pipeline.Engine;
import xfer.engine.read.SourceDatabase;
import xfer.engine.read.TableSource;
import xfer.engine.schemas.ReadRequest;
import xfer.values.process.Holder;
import xfer.values.text.Lists;

/** All that comes before a log's first round: the checks, the slot, and where each table stands. */
final class Enrolment {
    private final Engine engine;
    private final Following following;
    private final SourceDatabase source;
    private final Replica replica;
    private final List<TableSource> sources;
    private final List<List<Selected>> columns = new ArrayList<>();
    private List<Replica.Held> held = List.of();
    private String slot = "";

    Enrolment(Engine engine, Following following, SourceDatabase source, Replica replica) {
        this.engine = engine;
        this.following = following;
        this.source = source;
        this.replica = replica;
        this.sources = replica.tables();
    }

    /** The slot is the one that the marks name, or else is named for the command line, so that a killed run's is found again. */
    Subscription subscribe(boolean afresh) throws SQLException, IOException {
        Session session = source.session();
        ChangeLog log = logOf(session);
        ReadRequest request = source.request();
        String place = place();
        String line = "xfer_"
                + Replication.digest(
                        Arrays.asList(place, session.connection().getCatalog(), request.schema(), request.scope())
                                .toString());
        if (!following.has(Following.Option.DRY_RUN)) {
            log.claim(line).ifPresent(holder -> {
                throw XferException.failed(
                        "Another run is following this log into " + place + " (" + holder + "). Wait for it to end.");
            });
        }
        held = replica.held(engine);
        List<ChangeLog.Followed> followed = new ArrayList<>();
        for (int i = 0; i < sources.size(); i++) {
            if (!afresh) {
                FollowedTable.requireFitting(held.get(i), sources.get(i), following);
            }
            columns.add(sources.get(i).declared().selected());
            followed.add(
                    new ChangeLog.Followed(sources.get(i).relation().table().orElseThrow(), columns.get(i)));
        }
        Set<String> slots = slots(held);
        if (slots.size() > 1 && !afresh) {
            throw XferException.failed("These tables were loaded by different command lines, with the slots "
                    + String.join(" and ", slots) + ". Keep to those lines, or pass --replace once to load all anew.");
        }
        // A copy of the target may still follow the slot that the marks name, so a new start leaves that alone.
        slot = slots.size() == 1 && !afresh ? slots.iterator().next() : line;
        for (ChangeLog.Slot other : afresh ? log.slots() : List.<ChangeLog.Slot>of()) {
            if (slots.contains(other.name()) && !other.name().equals(slot)) {
                engine.notes()
                        .add("This target no longer uses the slot " + other.name()
                                + ". Unless another does, remove it with xfer slots --drop.");
            }
        }
        if (!slot.matches("xfer_\\p{XDigit}+")) {
            throw XferException.failed(
                    "The mark of " + held.get(0).name() + " was edited, and names no slot of xfer's.");
        }
        return log.subscribe(
                followed,
                new ChangeLog.Terms(
                        slot,
                        place,
                        following.maxWaitSeconds(),
                        engine.run(),
                        other -> engine.watch(other, Database.Access.READ)));
    }

    /** A local target is named with its host, so that the same command line on another machine gets a slot of its own. */
    private String place() throws IOException {
        String place = replica.place();
        return place.matches("(?s)(/|file:|(jdbc:)?sqlite:|.*//(localhost|127\\.|\\[::1])).*")
                ? place + " on " + Holder.host()
                : place;
    }

    private static ChangeLog logOf(Session session) {
        return session.changeLog()
                .orElseThrow(
                        () -> XferException.usage(
                                "xfer follows the logs of PostgreSQL, MySQL and MariaDB. For this database use --incremental lastmodified."));
    }

    private static Set<String> slots(List<Replica.Held> sinks) {
        return sinks.stream()
                .flatMap(sink -> sink.mark().map(Mark::log).stream())
                .map(Mark.Log::slot)
                .collect(toCollection(TreeSet::new));
    }

    /** The statements that have to be run first. Unless it is a dry run, they fail it. So does a table that cannot be followed. */
    List<String> missing(Subscription subscription) throws SQLException {
        List<String> missing = Lists.concat(subscription.missing(), replica.missing());
        if (!missing.isEmpty() && !following.has(Following.Option.DRY_RUN)) {
            throw XferException.failed(
                    "The log cannot be followed yet. An administrator has to run these statements first:\n  "
                            + String.join("\n  ", missing));
        }
        List<Subscription.Tracking> all = subscription.tables();
        for (int i = 0; i < all.size(); i++) {
            review(sources.get(i), columns.get(i), all.get(i));
        }
        subscription.retention().ifPresent(engine.notes()::add);
        return missing;
    }

    private void review(TableSource table, List<Selected> read, Subscription.Tracking tracking) {
        if (tracking.coverage() == Subscription.Coverage.KEYED
                && !read.stream()
                        .map(Selected::name)
                        .toList()
                        .containsAll(table.relation().primaryKey())) {
            throw XferException.usage("The changes of " + table.name() + " need its key. Add "
                    + String.join(", ", table.relation().primaryKey()) + " to --columns.");
        }
        if (tracking.coverage() != Subscription.Coverage.NONE) {
            return;
        }
        if (following.has(Following.Option.CONTINUOUS)) {
            throw XferException.failed(
                    "The log does not tell the changes of " + table.name() + ", since " + tracking.reason()
                            + ". Mend that, leave it out with --exclude-tables, or drop --follow: each run then loads it whole.");
        }
        if (following.has(Following.Option.DRY_RUN)) {
            engine.notes().add("Each run will load " + table.name() + " whole, since " + tracking.reason() + ".");
        }
    }

    List<FollowedTable> start(Subscription subscription, boolean afresh) throws SQLException, IOException {
        Subscription.Beginning first = following.has(Following.Option.RESUMABLE)
                ? Subscription.Beginning.LASTING
                : Subscription.Beginning.TENTATIVE;
        subscription.prepare(afresh || slots(held).isEmpty() ? first : Subscription.Beginning.CONTINUED);
        List<Subscription.Tracking> all = subscription.tables();
        List<FollowedTable> tables = IntStream.range(0, all.size())
                .mapToObj(i -> new FollowedTable(
                        subscription,
                        i,
                        sources.get(i),
                        columns.get(i),
                        held.get(i).name(),
                        slot,
                        all.get(i),
                        FollowedTable.facts(all.get(i), sources.get(i), columns.get(i)),
                        following.has(Following.Option.HISTORY),
                        held.get(i).mark(),
                        afresh))
                .toList();
        if (tables.stream().allMatch(table -> table.position().isEmpty())
                || tables.stream()
                        .anyMatch(table ->
                                !table.current() && table.tracking().coverage() != Subscription.Coverage.NONE)) {
            subscription.settle();
        }
        subscription.start(tables.stream().map(FollowedTable::position).toList());
        return tables;
    }

    /**
     * After a failure, removes a slot on which no rows rest.
     *
     * @param kept whether a commit may have begun
     */
    void undo(Subscription subscription, XferException failure, boolean kept) {
        if (slots(held).contains(slot) || following.has(Following.Option.RESUMABLE)) {
            return;
        }
        subscription.close();
        try {
            boolean unknown = failure.category() == XferException.Category.OUTCOME_UNKNOWN;
            if (!kept || (!unknown && !slots(replica.held(engine.apart())).contains(slot))) {
                subscription.discard();
            }
        } catch (SQLException | IOException | XferException e) {
            if (kept) {
                engine.notes()
                        .leaves("The source may still keep its log for " + slot
                                + ". Run the command again, or see xfer slots.");
            }
        }
    }
}
