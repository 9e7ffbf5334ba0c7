package xfer.core;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.List;
import xfer.core.db.Database;
import xfer.core.db.Endpoint;
import xfer.core.db.Session;
import xfer.core.file.FileFormat;
import xfer.core.plan.Warehouse;

/** The databases, file formats and warehouses of this process. */
public record Plugins(List<Database> databases, List<FileFormat> formats, List<Warehouse> warehouses) {
    public Warehouse warehouse(String name) {
        return warehouses.stream()
                .filter(warehouse -> warehouse.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    public Session connect(Endpoint endpoint, Database.Access access) {
        Database database = databases.stream()
                .filter(candidate -> candidate.accepts(endpoint))
                .findFirst()
                .orElseThrow(() -> notJdbc());
        try {
            return database.connect(endpoint, access);
        } catch (SQLException e) {
            Throwable cause = e;
            while (cause.getCause() != null && !(cause instanceof IOException)) {
                cause = cause.getCause();
            }
            String reason = cause instanceof UnknownHostException
                    ? "the host is unknown."
                    : XferException.reason(cause instanceof IOException ? cause : e);
            boolean login = requireNonNullElse(e.getSQLState(), "").startsWith("28") || reason.contains("password");
            throw new XferException(
                    login ? XferException.Category.FAILED : XferException.Category.OUTAGE,
                    "Cannot connect to " + endpoint + ": " + reason
                            + (login ? " Check --username and the password." : " Check --connect."),
                    e);
        }
    }

    /** Text that is no JDBC URL is not shown, since a password could be anywhere in it. */
    public static XferException notJdbc() {
        return XferException.usage(
                "xfer has no driver for that URL. Here a URL starts with jdbc:postgresql:, jdbc:mysql:, jdbc:mariadb: or jdbc:sqlite:.");
    }

    public FileFormat format(String name) {
        return formats.stream()
                .filter(format -> format.name().equals(name))
                .findFirst()
                .orElseThrow(
                        () -> XferException.failed("This xfer does not know the format " + name + ". Upgrade it."));
    }
}
