package xfer.engine.operations;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import xfer.api.database.Table;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Retries;
import xfer.engine.read.SourceDatabase;
import xfer.engine.read.TableSource;
import xfer.engine.schemas.Mapping;
import xfer.engine.schemas.ReadRequest;
import xfer.engine.schemas.Relation;
import xfer.engine.schemas.Targets;
import xfer.engine.splits.Splitting;
import xfer.engine.verify.Comparison;
import xfer.engine.verify.Sides;

/**
 * Tables and their copies in another database, each into a checksum.
 *
 * @param table null if each copy is named for its source
 */
public record VerifyCopy(
        ReadRequest read,
        Splitting splitting,
        @Nullable String schema,
        @Nullable String table,
        Mapping mapping,
        TableFlags flags)
        implements TableReading {

    public VerifyCopy with(TableFlags others) {
        return new VerifyCopy(read, splitting, schema, table, mapping, others);
    }

    @Override
    public Report run(Engine engine, PrintWriter out) {
        return Retries.run(engine, Retries.Commits.AT_THE_END, this::attempt);
    }

    private Report attempt(Engine engine) throws SQLException {
        ReadRequest whole = new ReadRequest(schema, read.scope(), List.of(), null, ReadRequest.Typing.USUAL);
        try (SourceDatabase source = open(engine);
                SourceDatabase target = new SourceDatabase(
                        engine.ofTarget(),
                        whole,
                        Splitting.NONE.among(splitting.mappers()).onlyIfLarge(),
                        Set.of())) {
            List<TableFlags.Own<VerifyCopy>> own = flags.of(source, source.someRelations(), this, VerifyCopy.class);
            List<String> names =
                    own.stream().map(each -> each.relation().ownName()).toList();
            Targets targets = Targets.of(target.session(), schema, table, mapping, names);
            List<TableSource> tables = own.stream()
                    .map(TableFlags.Own::source)
                    .filter(each -> !targets.isNew(each.relation().ownName()))
                    .toList();
            List<Relation> relations =
                    tables.stream().map(TableSource::relation).toList();
            List<Relation> copies = new ArrayList<>();
            for (Relation relation : relations) {
                Table found = requireNonNull(targets.existing().get(relation.ownName()));
                Relation copy = Relation.of(targets.name(relation.ownName()), found);
                copies.add(relation.table().filter(Table::only).isPresent() ? copy.ownRows(target.session()) : copy);
            }
            source.freeze(relations);
            target.freeze(copies);
            boolean sameProduct =
                    source.session().product().equals(target.session().product());
            List<Sides> sides = new ArrayList<>();
            for (int i = 0; i < tables.size(); i++) {
                sides.add(Sides.of(tables.get(i), target.source(copies.get(i)), sameProduct));
            }
            return new Report.Compared(
                    engine.endpoints().target().address(),
                    new Comparison(engine, source, Optional.of(target), Comparison.TARGET).run(sides),
                    targets.missing(),
                    null);
        }
    }
}
