package xfer.cli.command;

import java.io.IOException;
import java.sql.SQLException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import xfer.engine.operations.Eval;

@Command(
        name = "eval",
        header = "Run one SQL statement and print its result.",
        description = {"", "  xfer eval --connect jdbc:sqlite:shop.db -e 'SELECT count(*) FROM orders'", ""})
public final class EvalCommand implements Tool {
    @Mixin
    ConnectionOptions connection;

    @Option(
            names = {"-e", "--query"},
            paramLabel = "SQL",
            required = true,
            description = "The statement.")
    String sql = "";

    @Option(names = "--format", paramLabel = "STYLE", description = "table, csv, json or jsonl. Default: table.")
    Eval.Style style = Eval.Style.TABLE;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        invocation.perform(connection.request(new Eval(sql, style)), false);
    }
}
