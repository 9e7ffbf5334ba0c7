package xfer.files.partitions;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import xfer.api.file.Constant;
import xfer.api.file.Storage;
import xfer.values.text.Names;

/** The folders of partitions, as Hive names them. */
public final class PartitionPaths {
    public static final String NULL = "__HIVE_DEFAULT_PARTITION__";

    /** What Hive escapes, what Windows and globs do not allow, and the starts of words that readers take for NULL. */
    private static final Pattern UNSAFE =
            Pattern.compile("(?i)[\\p{Cntrl}\"#%'*/:=?\\\\{}\\[\\]^<>|]|^(?=(null|" + NULL + ")\\z).");

    private static final Pattern FIRST = Pattern.compile("^.");

    private PartitionPaths() {}

    public static boolean isPartition(String name) {
        return name.indexOf('=') > 0;
    }

    /** The values that a path such as sales/year=2026/month=12 gives the files in it. */
    public static List<Constant> constants(String folder) {
        List<Constant> found = new ArrayList<>();
        for (String rest = folder; isPartition(Storage.name(rest)); rest = Storage.parent(rest)) {
            String[] sides = Storage.name(rest).split("=", 2);
            found.add(
                    0,
                    new Constant(
                            Names.percentDecoded(sides[0]),
                            sides[1].equals(NULL) ? null : Names.percentDecoded(sides[1])));
        }
        return found;
    }

    /** The values that a file's path gives it from a folder on. */
    public static List<Constant> below(String folder, String file) {
        return constants("/"
                + Storage.parent(file)
                        .substring(
                                Math.min(folder.length(), Storage.parent(file).length())));
    }

    /** The name of the folder for a value. A name that would hide the folder starts with an escape. */
    static String folder(String name, @Nullable String value) {
        String shown = Storage.hidden(name)
                ? Names.percentEncoded(name.substring(0, 1), FIRST) + Names.percentEncoded(name.substring(1), UNSAFE)
                : Names.percentEncoded(name, UNSAFE);
        return shown + "=" + (value == null ? NULL : Names.percentEncoded(value, UNSAFE));
    }
}
