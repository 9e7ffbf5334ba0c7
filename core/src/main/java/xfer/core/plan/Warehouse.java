package xfer.core.plan;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import xfer.core.Plugins;
import xfer.core.Run;
import xfer.core.XferException;
import xfer.core.file.FolderChecks;
import xfer.core.file.Layout;
import xfer.core.file.Storage;
import xfer.core.load.SourceFile;

/** A system with tables of its own, such as Hive. */
public interface Warehouse extends Sink {
    /** The user's flags for a warehouse, by their names. One that takes no value is "true". */
    record Order(String warehouse, Map<String, String> flags) {
        public Optional<String> get(String flag) {
            return Optional.ofNullable(flags.get(flag));
        }

        public boolean has(String flag) {
            return flags.containsKey(flag);
        }

        public String required(String flag) {
            return get(flag)
                    .orElseThrow(() -> XferException.usage("An import into " + warehouse + " needs " + flag + "."));
        }

        /** The items of a comma-separated flag. */
        public List<String> list(String flag) {
            return get(flag).stream()
                    .flatMap(text -> Stream.of(text.split(",")))
                    .map(String::strip)
                    .filter(item -> !item.isEmpty())
                    .toList();
        }
    }

    /** What the engine lends a warehouse. In a dry run it changes nothing. */
    record Context(Plugins plugins, Storage storage, Run run, FolderChecks checks, boolean dryRun) {}

    /** The layout is what the user's flags ask for. */
    Landing land(Order order, String table, Layout layout, Context context) throws IOException, SQLException;

    /** A table's files, for an export. */
    default List<SourceFile> files(Order order, Context context) throws IOException, SQLException {
        throw XferException.usage("xfer does not export from " + name() + ".");
    }
}
