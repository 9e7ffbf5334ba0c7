package xfer.api.database;

import java.util.List;

/**
 * A foreign key, as the table that it refers to sees it.
 *
 * @param table the one that refers, which may be in another schema
 * @param referred the columns that it refers to, in the order of its own
 * @param setsNull whether the database clears it when the row that it refers to is deleted
 */
public record Reference(String name, Table table, List<String> columns, List<String> referred, boolean setsNull) {}
