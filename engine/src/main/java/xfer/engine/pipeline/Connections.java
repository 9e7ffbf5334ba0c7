package xfer.engine.pipeline;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import xfer.api.XferException;
import xfer.api.database.Database;
import xfer.api.database.Endpoint;
import xfer.api.database.Session;
import xfer.api.pipeline.Plugins;
import xfer.values.text.Failures;
import xfer.values.text.JdbcUrls;

/** Logs in to a database, or says why it cannot. */
public final class Connections {
    /** A setting that marks the target of a copy, which has flags of its own. */
    public static final String SECOND = "second";

    /** A setting: the flag that gave the URL, if it is neither the source's nor the target's. */
    public static final String FLAG = "flag";

    private Connections() {}

    public static Session open(Plugins plugins, Endpoint endpoint, Database.Access access) {
        Database database = plugins.databases().stream()
                .filter(candidate -> candidate.accepts(endpoint))
                .findFirst()
                .orElseThrow(JdbcUrls::notJdbc);
        try {
            return database.connect(endpoint, access);
        } catch (SQLException e) {
            if (Failures.lacksNativeLibrary(e)) {
                throw Failures.of(e);
            }
            Throwable cause = e;
            while (cause.getCause() != null && !(cause instanceof IOException)) {
                cause = cause.getCause();
            }
            String reason = cause instanceof UnknownHostException
                    ? "the host is unknown."
                    : Failures.reason(cause instanceof IOException ? cause : e);
            boolean login = requireNonNullElse(e.getSQLState(), "").startsWith("28") || reason.contains("password");
            boolean second = endpoint.setting(SECOND).isPresent();
            String advice = login
                    ? (second ? "--to-username" : "--username") + " and the password"
                    : second ? "--to" : "--connect";
            throw new XferException(
                    login ? XferException.Category.FAILED : XferException.Category.OUTAGE,
                    "Cannot connect to " + endpoint + ": " + reason + " Check "
                            + endpoint.setting(FLAG).orElse(advice) + ".",
                    e);
        }
    }
}
