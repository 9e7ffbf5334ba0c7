package xfer.testkit;

import java.util.EnumSet;
import java.util.stream.Stream;

/** A database as the tests reach it: its dialect, and how its server is set up. */
public record Deployment(Dbms dbms, Server.Setup setup) {
    /** The plain server of each dialect, then PostgreSQL's newest release, a pooler and a standby. */
    public static Stream<Deployment> all() {
        return Stream.concat(
                        Stream.of(Dbms.values()).map(dbms -> new Deployment(dbms, Server.Setup.PLAIN)),
                        Stream.of(Server.Setup.NEWEST, Server.Setup.POOLED, Server.Setup.STANDBY)
                                .map(setup -> new Deployment(Dbms.POSTGRESQL, setup)))
                .filter(Deployment::available)
                .filter(each -> each.toString().matches(System.getProperty("xfer.databases", ".*")));
    }

    /** The servers whose logs xfer follows. */
    public static Stream<Deployment> logged() {
        return Stream.concat(
                        Stream.of(Dbms.POSTGRESQL, Dbms.MARIADB, Dbms.REAL_MYSQL)
                                .map(dbms -> new Deployment(dbms, Server.Setup.LOGGED)),
                        Stream.of(new Deployment(Dbms.POSTGRESQL, Server.Setup.NEWEST_LOGGED)))
                .filter(Deployment::available)
                .filter(each -> each.toString().matches(System.getProperty("xfer.databases", ".*")));
    }

    /** A tag cannot mark one argument of a test, so the groups that the run leaves out are read here. */
    public boolean available() {
        if (Group.SERVER.excluded()) {
            return dbms == Dbms.SQLITE;
        }
        if (dbms.generic()) {
            return !Group.HAND_OFF.excluded();
        }
        if (dbms == Dbms.REAL_MYSQL && LocalServers.mySqlHome().isEmpty() && !Boolean.getBoolean("xfer.docker")) {
            return false;
        }
        boolean further = dbms == Dbms.REAL_MYSQL
                || EnumSet.of(
                                Server.Setup.NEWEST,
                                Server.Setup.NEWEST_LOGGED,
                                Server.Setup.POOLED,
                                Server.Setup.STANDBY)
                        .contains(setup);
        return !further || !Group.FURTHER_SERVERS.excluded();
    }

    @Override
    public String toString() {
        return setup == Server.Setup.PLAIN ? dbms.name() : dbms + "_" + setup;
    }
}
