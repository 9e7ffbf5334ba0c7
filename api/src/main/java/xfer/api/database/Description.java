package xfer.api.database;

import java.util.List;
import xfer.api.data.Column;

/**
 * The columns of a table or a query, for code that is generated from them.
 *
 * @param source what follows FROM
 * @param table whether rows can be written to it
 * @param keepingIdentity what an INSERT needs before its values
 */
public record Description(
        String name,
        String source,
        boolean table,
        List<Field> fields,
        List<String> primaryKey,
        String keepingIdentity) {
    /**
     * One column.
     *
     * @param untypedText whether the driver must leave the type of its text to the server
     */
    public record Field(Column column, String reference, String comment, boolean generated, boolean untypedText) {}
}
