package xfer.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import xfer.api.XferException;
import xfer.engine.schemas.TableFilter;

/** Flags that choose among a schema's tables. */
final class TableOptions {
    @Option(
            names = "--tables",
            paramLabel = "NAME,...",
            description = "Tables to take, in whose names * stands for any text. Default: all.")
    @Nullable
    String included;

    @Option(
            names = "--exclude-tables",
            paramLabel = "NAME,...",
            description = "Tables to leave out, in whose names * stands for any text.")
    @Nullable
    String excluded;

    boolean given() {
        return included != null || excluded != null;
    }

    TableFilter filter() {
        if (included != null && TransferOptions.list(included).isEmpty()) {
            throw XferException.usage("--tables is empty. Name some tables, or leave the flag out to take all.");
        }
        return new TableFilter(TransferOptions.list(included), TransferOptions.list(excluded));
    }
}
