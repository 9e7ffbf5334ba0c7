package xfer.engine.operations;

import java.io.IOException;
import java.util.List;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Folders;
import xfer.api.pipeline.RevisableSink;
import xfer.engine.increments.Incremental;
import xfer.engine.merge.FileReviser;
import xfer.engine.pipeline.Engine;
import xfer.engine.schemas.Placement;
import xfer.engine.schemas.Relation;

/** How one relation's rows reach their folder. */
final class FolderRoute {
    private FolderRoute() {}

    /** Locks the relation's folder. */
    static RevisableSink open(Engine engine, Context context, Relation relation, Import asked, Folders.Growth growth)
            throws IOException {
        Import.IntoFolders into = (Import.IntoFolders) asked.into();
        Placement placement = into.placement();
        List<String> key = placement.mergeKey().isEmpty() ? relation.primaryKey() : placement.mergeKey();
        if (Revisions.deletes(asked.incremental()) && key.isEmpty()) {
            throw Incremental.keyless(relation.name());
        }

        Folders.Destination destination = new Folders.Destination(
                placement.path(relation.name()),
                placement.mode(),
                asked.layout().named(relation.recordName()),
                into.arrangement(),
                growth,
                key);
        return engine.folders()
                .sink(
                        context,
                        destination,
                        new FileReviser(engine, asked.splitting().mappers()));
    }
}
