package xfer.engine.schemas;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.file.Storage;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.WriteMode;
import xfer.values.text.Names;

/**
 * The folders that an import's rows go to: the target itself, or else one for each table in the parent. Saved jobs store it.
 *
 * @param mergeKey tells the rows apart when an increment replaces or removes some; if it is empty, the primary key does
 */
public record Placement(@Nullable String target, String parent, WriteMode mode, List<String> mergeKey) {
    /** The characters that would make a table's name a path, or a hidden folder. */
    private static final Pattern UNSAFE = Pattern.compile("[/%\\p{Cntrl}]|^\\.");

    public String root() {
        return requireNonNullElse(target, parent);
    }

    public String path(String table) {
        return target != null ? target : folder(parent, table);
    }

    /** The folder in the parent that is named for the table. */
    public static String folder(String parent, String table) {
        return Storage.child(parent, Names.percentEncoded(table, UNSAFE));
    }

    /** The folders in a parent, by the tables that they are named for. One whose name starts with "_" counts only if it has a manifest. */
    public static Map<String, String> tables(Context context, String parent, String flag) throws IOException {
        Storage storage = context.storage();
        if (storage.find(parent).filter(Storage.Entry::folder).isEmpty()) {
            throw XferException.failed(parent + " is not a folder. Check " + flag + ".");
        }
        Map<String, String> folders = new LinkedHashMap<>();
        for (Storage.Entry entry : storage.list(parent)) {
            if (entry.folder()
                    && !entry.name().startsWith(".")
                    && (!entry.hidden() || context.plugins().folders().described(storage, entry.path()))) {
                folders.put(Names.percentDecoded(entry.name()), entry.path());
            }
        }
        return folders;
    }
}
