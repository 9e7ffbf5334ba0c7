package xfer.databases;

import java.util.List;
import xfer.api.database.Database;
import xfer.api.database.Endpoint;
import xfer.databases.generic.AnyDatabase;
import xfer.databases.generic.Lookalike;
import xfer.databases.generic.Vendor;
import xfer.databases.mysql.MySql;
import xfer.databases.oracle.Oracle;
import xfer.databases.postgresql.Postgres;
import xfer.databases.sqlite.Sqlite;
import xfer.databases.sqlserver.SqlServer;
import xfer.values.text.Lists;

/** The registration of every database. */
public final class Databases {
    private static final List<String> BUNDLED_DRIVERS = List.of(
            "org.postgresql.Driver",
            "com.mysql.jdbc.Driver",
            "com.mysql.cj.jdbc.Driver",
            "org.gjt.mm.mysql.Driver",
            "org.mariadb.jdbc.Driver",
            "org.sqlite.JDBC");

    private Databases() {}

    public static List<Database> bundled() {
        return List.of(new Postgres(), MySql.connectorJ(), MySql.mariaDb(), new Sqlite());
    }

    /** The bundled databases and the generic ones. Only a JVM can use the latter, since they need the user's drivers. */
    public static List<Database> all() {
        return Lists.concat(
                List.of(new AnyDatabase(
                        Databases::needsDriver,
                        List.of(
                                new Oracle(),
                                new SqlServer(),
                                Lookalike.ofPostgres(),
                                Lookalike.ofMySql(),
                                new Vendor()))),
                bundled());
    }

    /** Whether it takes the generic path, whose drivers only a JVM can load. */
    public static boolean needsDriver(Endpoint endpoint) {
        return endpoint.url().startsWith("jdbc:")
                && ((endpoint.driver() != null && !BUNDLED_DRIVERS.contains(endpoint.driver()))
                        || Lookalike.asked(endpoint)
                        || bundled().stream().noneMatch(database -> database.accepts(endpoint)));
    }
}
