package xfer.testkit;

import java.util.Locale;
import java.util.Optional;

/** The databases that the contract suites run on. MYSQL is Connector/J talking to MariaDB, and REAL_MYSQL is MySQL itself. */
public enum Dbms {
    POSTGRESQL,
    MYSQL,
    MARIADB,
    SQLITE,
    H2,
    HSQLDB,
    REAL_MYSQL;

    public String scheme() {
        return this == REAL_MYSQL ? MYSQL.scheme() : name().toLowerCase(Locale.ROOT);
    }

    public boolean mySqlFamily() {
        return this == MYSQL || this == MARIADB || this == REAL_MYSQL;
    }

    /** Whether xfer reaches it through JDBC alone, with the user's driver, in a child JVM. */
    public boolean generic() {
        return this == H2 || this == HSQLDB;
    }

    /** A name that was written without quotes, as the catalog spells it. */
    public String stored(String name) {
        return generic() ? name.toUpperCase(Locale.ROOT) : name;
    }

    /** Why it lacks the capability, if it does. */
    public Optional<String> lacks(Capability capability) {
        return Optional.ofNullable(
                switch (capability) {
                    case SNAPSHOT ->
                        this == HSQLDB ? "in its default mode, a stable view would lock writers out" : null;
                    case KEYLESS_SPLITS -> mySqlFamily() || generic() ? "xfer knows no address of a row there" : null;
                    case PROCEDURES -> this == SQLITE ? "it has none" : null;
                    case COUNTERS -> this == H2 ? "restarting one would commit the load" : null;
                });
    }

    public boolean has(Capability capability) {
        return lacks(capability).isEmpty();
    }

    public Server server(Server.Setup setup) {
        return Server.shared(
                switch (this) {
                    case POSTGRESQL -> Server.Product.POSTGRESQL;
                    case MYSQL, MARIADB -> Server.Product.MARIADB;
                    case REAL_MYSQL -> Server.Product.MYSQL;
                    case H2 -> Server.Product.H2;
                    case HSQLDB -> Server.Product.HSQLDB;
                    case SQLITE -> throw new IllegalStateException("SQLite has no server");
                },
                setup);
    }
}
