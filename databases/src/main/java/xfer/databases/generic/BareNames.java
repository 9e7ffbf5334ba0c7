package xfer.databases.generic;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import xfer.api.XferException;
import xfer.api.database.Endpoint;
import xfer.values.sql.SqlText;
import xfer.values.sql.TableName;

/** What the table names in the user's SQL stand for, as far as JDBC's catalog tells. */
record BareNames(GenericSession session) {
    private static final String[] HIDING_SQL = {"VIEW", "SYNONYM", "ALIAS"};

    /** Makes the endpoint's schema the one in which they are looked for, if the driver can. */
    void enterSchema() throws SQLException {
        Connection connection = session.connection();
        Optional<String> named = session.endpoint().setting(Endpoint.SCHEMA);
        try {
            if (named.isPresent() && connection.getMetaData().supportsSchemasInDataManipulation()) {
                connection.setSchema(session.schema(named.get()));
            } else if (named.isPresent()) {
                connection.setCatalog(named.get());
            }
        } catch (SQLFeatureNotSupportedException | AbstractMethodError oldDriver) {
            // The driver cannot change the schema. Then confine() refuses any SQL whose meaning depends on it.
        }
    }

    /** Refuses SQL whose bare names would find tables outside the schema, on databases such as SQL Server that cannot change it. */
    void confine(SqlText sql) throws SQLException {
        String named = session.endpoint().setting(Endpoint.SCHEMA).orElse(null);
        if (named == null
                || Objects.equals(session.schema(named), session.schema(null))
                || named.equals(session.connection().getCatalog())) {
            return;
        }
        List<String> tables = Stream.concat(session.names(named, null).stream(), session.names(null, null).stream())
                .toList();
        for (TableName name : sql.names()) {
            if (name.schema() == null && tables.stream().anyMatch(name.name()::equalsIgnoreCase)) {
                throw XferException.usage("This database cannot look for " + name.name()
                        + " in the schema that --schema names. Write " + named + "." + name.name() + " in the SQL.");
            }
        }
    }

    /** The views and synonyms that the SQL may name. Oracle keeps the synonyms that everyone sees in a schema of their own. */
    List<String> views(SqlText sql) throws SQLException {
        Set<String> views = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        views.addAll(session.names(null, HIDING_SQL));
        for (String schema : session.schemas()) {
            if (schema.equals("PUBLIC")
                    || sql.names().stream().anyMatch(name -> schema.equalsIgnoreCase(name.schema()))) {
                views.addAll(session.names(schema, HIDING_SQL));
            }
        }
        return sql.names().stream().map(TableName::name).filter(views::contains).toList();
    }
}
