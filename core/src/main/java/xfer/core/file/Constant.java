package xfer.core.file;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.core.Names;

/** A value that all of a file's rows have and that the file does not hold, such as its partition's. */
public record Constant(String name, @Nullable String value) {
    private static final String HIVES_NULL = "__HIVE_DEFAULT_PARTITION__";

    /** The values that a path such as sales/year=2026/month=12 gives the files in it. */
    public static List<Constant> inPath(String folder) {
        List<Constant> found = new ArrayList<>();
        for (String rest = folder; Storage.name(rest).indexOf('=') > 0; rest = Storage.parent(rest)) {
            String[] sides = Storage.name(rest).split("=", 2);
            found.add(
                    0,
                    new Constant(
                            Names.percentDecoded(sides[0]),
                            sides[1].equals(HIVES_NULL) ? null : Names.percentDecoded(sides[1])));
        }
        return found;
    }
}
