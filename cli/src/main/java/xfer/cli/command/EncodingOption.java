package xfer.cli.command;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import xfer.api.Run;
import xfer.api.database.Endpoint;
import xfer.engine.operations.Request;

/** The flag for a database that does not know the encoding of its own text. */
final class EncodingOption {
    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "Encoding of the text in a PostgreSQL SQL_ASCII database, such as latin1.")
    @Nullable
    String encoding;

    Request applied(Request request, Run run) {
        if (encoding != null && !request.endpoints().source().url().startsWith("jdbc:postgresql:")) {
            run.notes().add("No effect on this database, which knows the encoding of its text: --encoding.");
        }
        return encoding == null ? request : request.with(Map.of(Endpoint.ENCODING, encoding));
    }
}
