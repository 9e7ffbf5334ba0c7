package xfer.core.load;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import xfer.core.XferException;
import xfer.core.data.Batch;
import xfer.core.data.Column;
import xfer.core.data.Kind;
import xfer.core.data.Type;
import xfer.core.db.Selection;
import xfer.core.db.Session;
import xfer.core.db.Sql;
import xfer.core.db.Table;

/**
 * A table in which tasks elsewhere put their rows, each tagged with its attempt and its place in the input. Only the rows
 * of attempts that finished are published, so a retried task doubles nothing.
 */
public record Stage(Table table, Load target) {
    private static final Column ATTEMPT = new Column("xfer_attempt", Type.of(Kind.LONG), "bigint");
    private static final Column POSITION = new Column("xfer_position", Type.of(Kind.LONG), "bigint");
    /** A position is a file's index, then a count of its rows. */
    private static final int ROW_BITS = 40;

    public static Stage of(Session session, Load load, String run) {
        String schema = load.target().schema();
        String name = "xfer_stage_" + run;
        return new Stage(
                new Table(
                        schema,
                        name,
                        session.quote(schema) + "." + session.quote(name),
                        false,
                        List.of(),
                        List.of(),
                        null),
                load);
    }

    /** Makes the table, and commits. It has no constraints: those are the target's to enforce. */
    public void create(Session session) throws SQLException {
        Loader loader = session.loader();
        Sql.execute(
                session.connection(),
                loader.createStage(
                        table.sql(),
                        load().columns().stream()
                                .map(column -> session.quote(column.name()) + " " + loader.stageType(column))
                                .collect(joining(", ")),
                        session.each(List.of(ATTEMPT.name(), POSITION.name()), "@", ", ")));
        session.commit();
    }

    /** What tasks do. */
    public Load load() {
        return target.staged(
                table,
                Stream.concat(target.columns().stream(), Stream.of(ATTEMPT, POSITION))
                        .toList());
    }

    /** Fills in the two last columns of each piece, which must come in order. */
    public Consumer<Piece> tagger(long attempt, List<SourceFile> allFiles) {
        AtomicLong rows = new AtomicLong();
        List<String> paths = allFiles.stream().map(SourceFile::path).toList();
        return piece -> {
            Batch batch = piece.batch();
            long first = ((long) paths.indexOf(piece.file().path()) << ROW_BITS) + rows.getAndAdd(batch.rows);
            for (int row = 0; row < batch.rows; row++) {
                batch.vectors[target.columns().size()].set(row, attempt);
                batch.vectors[target.columns().size() + 1].set(row, first + row);
            }
        };
    }

    /** Applies the attempts' rows to the load's table, in the session's transaction. */
    public Counts publish(Session session, List<Long> attempts, long records) throws SQLException {
        Selection finished = Selection.of(table.sql())
                .and(session.quote(ATTEMPT.name()) + " IN ("
                        + attempts.stream().map(String::valueOf).collect(joining(", ")) + ")");
        long staged = Sql.number(session.connection(), finished.select("COUNT(*)"));
        if (staged != records) {
            throw XferException.failed("The tasks staged " + records + " rows, but " + table.sql() + " holds " + staged
                    + ". Did the server restart? Run the command again.");
        }
        return apply(session, target, finished, session.quote(POSITION.name()), records);
    }

    /** Does a load from rows that are in the database already, which have its columns and one that orders them. */
    public static Counts apply(Session session, Load load, Selection rows, String order, long records)
            throws SQLException {
        if (load.action() != Load.Action.INSERT) {
            return session.loader().update(load, rows, order, records);
        }
        String names = session.each(load.names(), "@", ", ");
        Sql.execute(
                session.connection(),
                "INSERT INTO " + load.target().sql() + " (" + names + ")"
                        + session.loader().keepIdentity(load) + " " + rows.select(names));
        return Counts.ofInserted(records);
    }
}
