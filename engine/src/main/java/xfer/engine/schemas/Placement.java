package xfer.engine.schemas;

import static java.util.Objects.requireNonNullElse;

import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import xfer.api.file.Storage;
import xfer.api.pipeline.WriteMode;

/**
 * The folders that an import's rows go to: the target itself, or else one for each table in the parent. Saved jobs store it.
 *
 * @param mergeKey if it has columns, new rows replace the folder's rows with the same key
 */
public record Placement(@Nullable String target, String parent, WriteMode mode, List<String> mergeKey) {
    /** The characters that would make a table's name a path, or a hidden folder. */
    private static final Pattern UNSAFE = Pattern.compile("[/%\\p{Cntrl}]|^\\.");

    public String root() {
        return requireNonNullElse(target, parent);
    }

    public String path(String table) {
        return target != null
                ? target
                : Storage.child(
                        parent,
                        UNSAFE.matcher(table)
                                .replaceAll(unsafe -> "%"
                                        + HexFormat.of().withUpperCase().toHexDigits((byte)
                                                unsafe.group().charAt(0))));
    }
}
