package xfer.engine;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import xfer.core.Plugins;
import xfer.core.Run;
import xfer.core.XferException;
import xfer.core.db.Database;
import xfer.core.db.Endpoint;
import xfer.core.db.Session;
import xfer.core.file.Storage;
import xfer.core.plan.Backends;

/** Runs a command, in its own process or in the job jar's. */
public record Engine(Plugins plugins, Storage storage, Backends backends, Endpoint endpoint, Run run) {
    public Outcome execute(Work work, PrintWriter out) throws SQLException, IOException {
        return switch (work.tool()) {
            case IMPORT ->
                Retries.run(
                        this, true, engine -> Outcome.of(new Importer(engine, requireNonNull(work.importing())).run()));
            case EXPORT -> {
                ExportRequest request = requireNonNull(work.exporting());
                yield Retries.run(this, request.atomic(), engine -> Outcome.of(new Exporter(engine, request).run()));
            }
            case MERGE -> Outcome.of(new Merger(this).run(requireNonNull(work.merging())));
            case VERIFY -> Outcome.of(verify(requireNonNull(work.importing())));
            case DESCRIBE -> Outcome.of(new Describer(this).run(requireNonNull(work.importing())));
            case INSPECT -> {
                new Inspector(this, out).run(requireNonNull(work.inspection()));
                yield Outcome.NONE;
            }
            case EVAL, LIST_TABLES, LIST_DATABASES -> {
                ask(work, out);
                yield Outcome.NONE;
            }
        };
    }

    /** A folder that is not as its manifest says is compared all the same, to show what has changed. */
    private VerifyReport verify(ImportRequest request) {
        try {
            return Retries.run(this, true, engine -> new Verifier(engine, request).run());
        } catch (XferException damage) {
            if (damage.category() != XferException.Category.DAMAGED) {
                throw damage;
            }
            try {
                return Retries.run(this, true, engine -> new Verifier(engine, request.lenient()).run())
                        .damaged(damage.getMessage());
            } catch (XferException unreadable) {
                damage.addSuppressed(unreadable);
                throw damage;
            }
        }
    }

    private void ask(Work work, PrintWriter out) throws SQLException {
        Work.Statement statement = work.statement();
        try (Session session = connect(statement != null ? Database.Access.EVAL : Database.Access.READ);
                Run.Registration stop = run.onStop(session::abort)) {
            if (statement != null) {
                new Evaluator(statement.style(), out, run).run(session, statement.sql());
            } else {
                (work.tool() == Work.Tool.LIST_TABLES ? session.tables(work.schema()) : session.databases())
                        .forEach(out::println);
            }
        }
    }

    Session connect(Database.Access access) {
        return plugins.connect(endpoint, access);
    }
}
