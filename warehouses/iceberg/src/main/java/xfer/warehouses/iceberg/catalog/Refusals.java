package xfer.warehouses.iceberg.catalog;

import java.io.IOException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.RESTException;
import xfer.api.XferException;
import xfer.values.text.Failures;
import xfer.values.text.Secrets;

/** Turns the failures of a catalog, and of Iceberg's library, into a sentence that holds none of these secrets. */
public record Refusals(String catalog, List<String> secrets) {
    /** Work with a catalog or a table. */
    @FunctionalInterface
    public interface Work<T> {
        T run() throws IOException, SQLException;
    }

    /** OAuth's credential is an id and a secret, of which a server may quote either. */
    static Refusals of(String catalog, Map<String, String> properties) {
        return new Refusals(
                catalog,
                properties.entrySet().stream()
                        .filter(property -> Secrets.inProperty(property.getKey(), property.getValue()))
                        .flatMap(property -> Stream.of(property.getValue().split("[: ]")))
                        .filter(secret -> secret.length() > 3)
                        .toList());
    }

    public <T> T around(Work<T> work) {
        try {
            return work.run();
        } catch (IOException | SQLException | RuntimeException e) {
            throw explain(e);
        }
    }

    public XferException explain(Exception failure) {
        Throwable root = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof XferException known) {
                return known;
            }
            root = cause;
        }
        String sentence;
        if (failure instanceof NotAuthorizedException) {
            sentence = "The catalog at " + catalog
                    + " refused the login. Set XFER_ICEBERG_TOKEN, or XFER_ICEBERG_CREDENTIAL to OAuth's id:secret.";
        } else if (failure instanceof ForbiddenException) {
            sentence = "The catalog at " + catalog + " denied it: " + Failures.reason(failure)
                    + " Ask for the right to the table and its namespace.";
        } else if (failure instanceof RESTException && root instanceof IOException) {
            sentence = "No answer came from the catalog at " + catalog + ": "
                    + (root instanceof UnknownHostException ? "the host is unknown." : Failures.reason(root))
                    + " Check --iceberg-catalog.";
        } else if (failure instanceof RESTException || root instanceof SQLException) {
            sentence = "The catalog at " + catalog + " refused: " + Failures.reason(root);
        } else if (root instanceof IOException) {
            return Failures.of(root);
        } else {
            sentence = "Iceberg refused: " + Failures.reason(failure);
        }
        String trace = XferException.failed("", failure).trace();
        return new XferException(
                XferException.Category.FAILED,
                secrets.stream().reduce(sentence, (text, secret) -> text.replace(secret, "***")),
                secrets.stream().anyMatch(trace::contains) ? null : failure);
    }
}
