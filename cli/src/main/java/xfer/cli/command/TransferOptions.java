package xfer.cli.command;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import xfer.api.XferException;

/** Flags of an import's tasks and types, and the reading of lists in flags. */
final class TransferOptions {
    @Mixin
    TaskOptions tasks;

    @Option(
            names = "--map-column-java",
            paramLabel = "COL=TYPE,...",
            description = "Carry columns as other types, such as tags=String or price=decimal(38,9).")
    @Nullable
    String javaTypes;

    @Option(names = "--validate", description = "Compare row counts before the commit.")
    boolean validate;

    Map<String, String> javaTypes() {
        return pairs(javaTypes);
    }

    static Map<String, String> pairs(@Nullable String javaTypes) {
        Map<String, String> types = new LinkedHashMap<>();
        // The comma of decimal(38,9) separates no pairs. Sqoop has it spelled %2C.
        for (String mapping :
                list(javaTypes == null ? null : javaTypes.replaceAll("(\\( *\\d+ *),( *\\d+ *\\))", "$1%2C$2"))) {
            int equals = mapping.lastIndexOf('=');
            if (equals < 1) {
                throw XferException.usage(
                        "--map-column-java takes column=Type pairs, such as price=String, not " + mapping + ".");
            }
            types.put(
                    mapping.substring(0, equals).strip(),
                    mapping.substring(equals + 1).strip().replaceAll("(?i)%2C", ","));
        }
        return types;
    }

    /** The items of a comma-separated flag. */
    static List<String> list(@Nullable String text) {
        return text == null
                ? List.of()
                : Arrays.stream(text.split(","))
                        .map(String::strip)
                        .filter(item -> !item.isEmpty())
                        .toList();
    }
}
