package xfer.files.read;

import java.util.ArrayList;
import java.util.List;
import xfer.api.file.Constant;
import xfer.api.file.Storage;
import xfer.values.text.Names;

/** The folders of partitions, as Hive names them. */
final class PartitionPaths {
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

    private PartitionPaths() {}

    /** The values that a path such as sales/year=2026/month=12 gives the files in it. */
    static List<Constant> constants(String folder) {
        List<Constant> found = new ArrayList<>();
        for (String rest = folder; Storage.name(rest).indexOf('=') > 0; rest = Storage.parent(rest)) {
            String[] sides = Storage.name(rest).split("=", 2);
            found.add(
                    0,
                    new Constant(
                            Names.percentDecoded(sides[0]),
                            sides[1].equals(NULL) ? null : Names.percentDecoded(sides[1])));
        }
        return found;
    }
}
