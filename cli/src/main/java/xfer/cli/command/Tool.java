package xfer.cli.command;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** One of xfer's commands, with its flags parsed. */
public interface Tool {
    void run(Invocation invocation) throws SQLException, IOException;

    /** Takes the words that are not flags of its own, before they are parsed. Returns the rest. */
    default List<String> claim(List<String> words) {
        return words;
    }
}
