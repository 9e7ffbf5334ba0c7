package xfer.engine.schemas;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import xfer.api.data.TableSchema;
import xfer.api.pipeline.Source;

/** A source that differs from another only in its columns. */
public interface ForwardingSource extends Source {
    Source source();

    @Override
    default String name() {
        return source().name();
    }

    @Override
    default String origin() {
        return source().origin();
    }

    @Override
    default Optional<TableSchema> schema() throws IOException, SQLException {
        return source().schema();
    }

    @Override
    default boolean unfinished() throws IOException {
        return source().unfinished();
    }

    @Override
    default boolean emptyForGood() throws IOException {
        return source().emptyForGood();
    }
}
