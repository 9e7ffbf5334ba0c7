package xfer.cli.args;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;
import xfer.api.Run;
import xfer.api.XferException;

/** Sqoop's flags that select no code of xfer's: each is either noted as having no effect, or refused by name. */
public final class LegacyFlags {
    private static final String CONNECTING =
            "import import-all-tables export eval list-databases list-tables verify codegen create-hive-table";
    private static final String IMPORTS = "import import-all-tables";
    private static final String TRANSFERS = IMPORTS + " export";

    private enum Handling {
        NO_EFFECT,
        /** No effect if it names one of Sqoop's own classes, and refused otherwise. */
        CLASS,
        MISSING
    }

    /** Flags that take a value end in "=". */
    private record Group(Handling handling, String tools, String flags) {}

    private static final List<Group> GROUPS = List.of(
            new Group(Handling.NO_EFFECT, CONNECTING, """
                    --hadoop-home= --hadoop-mapred-home= --metadata-transaction-isolation-level= --oracle-escaping-disabled= \
                    --parquet-configurator-implementation= --relaxed-isolation --skip-dist-cache --temporary-rootdir= --throw-on-error \
                    --resilient --non-resilient"""),
            new Group(Handling.NO_EFFECT, TRANSFERS, """
                    --bindir= --delete-compile-dir --direct --escape-mapping-column-names= --hcatalog-home= \
                    --outdir= --boolean-true-string= --boolean-false-string= --identity-insert --partitioned-access= --max-errors= \
                    --log-dir= --ctrl-chars --trunc-string --crin-string --ignore-zero"""),
            new Group(Handling.NO_EFFECT, IMPORTS, """
                    --direct-split-size= --fetch-size= --inline-lob-limit= --input-enclosed-by= --input-escaped-by= \
                    --input-fields-terminated-by= --input-lines-terminated-by= --input-null-non-string= --input-null-string= \
                    --input-optionally-enclosed-by="""),
            new Group(Handling.NO_EFFECT, "codegen", """
                    --create-hive-table --delete-compile-dir --enclosed-by= --escape-mapping-column-names= --escaped-by= \
                    --external-table-dir= --fields-terminated-by= --hcatalog-database= --hcatalog-external-table --hcatalog-home= \
                    --hcatalog-partition-keys= --hcatalog-partition-values= --hcatalog-table= --hive-database= \
                    --hive-delims-replacement= --hive-drop-import-delims --hive-home= --hive-import --hive-overwrite \
                    --hive-partition-key= --hive-partition-value= --hive-table= --hs2-keytab= --hs2-password= --hs2-url= --hs2-user= \
                    --input-enclosed-by= --input-escaped-by= --input-fields-terminated-by= --input-lines-terminated-by= \
                    --input-null-non-string= --input-null-string= --input-optionally-enclosed-by= --lines-terminated-by= \
                    --map-column-hive= --mysql-delimiters --null-non-string= --null-string= --optionally-enclosed-by="""),
            new Group(Handling.NO_EFFECT, "export", "--batch --class-name= --package-name="),
            new Group(
                    Handling.CLASS,
                    TRANSFERS,
                    "--jar-file= --validation-failurehandler= --validation-threshold= --validator="),
            new Group(Handling.NO_EFFECT, "create-hive-table", """
                    --enclosed-by= --escaped-by= --hive-delims-replacement= --hive-drop-import-delims \
                    --lines-terminated-by= --mysql-delimiters --optionally-enclosed-by="""),
            new Group(Handling.MISSING, IMPORTS, "--as-binaryfile"));

    private LegacyFlags() {}

    private static Map<String, Handling> flags(String tool) {
        Map<String, Handling> flags = new LinkedHashMap<>();
        GROUPS.stream()
                .filter(group -> List.of(group.tools().split(" ")).contains(tool))
                .forEach(group -> List.of(group.flags().split(" ")).forEach(flag -> flags.put(flag, group.handling())));
        return flags;
    }

    public static void addTo(CommandSpec spec) {
        List<String> idle = new ArrayList<>();
        flags(spec.name()).forEach((flag, handling) -> {
            String name = flag.replace("=", "");
            spec.addOption(OptionSpec.builder(name)
                    .type(flag.endsWith("=") ? String.class : boolean.class)
                    .hidden(true)
                    .build());
            if (handling == Handling.NO_EFFECT) {
                idle.add(name);
            }
        });
        if (!idle.isEmpty()) {
            spec.usageMessage().footer("%nAccepted from Sqoop, with no effect: " + String.join(" ", idle));
        }
    }

    /** Returns the name, if it is that of one of Sqoop's own classes. */
    public static String requireSqoops(String flag, String className) {
        if (!className.matches("(org\\.apache|com\\.cloudera)\\.sqoop\\..*")) {
            throw XferException.usage(
                    flag
                            + " names a custom Sqoop class, which xfer cannot run. Drop it, and give what the class set, such as delimiters, as flags.");
        }
        return className;
    }

    public static void review(ParseResult parsed, Run run) {
        List<String> idle = new ArrayList<>();
        flags(parsed.commandSpec().name()).forEach((flag, handling) -> {
            String name = flag.replace("=", "");
            if (!parsed.hasMatchedOption(name)) {
                return;
            }
            if (handling == Handling.MISSING) {
                throw XferException.usage("xfer does not support " + name + ".");
            }
            if (handling == Handling.CLASS) {
                requireSqoops(name, parsed.matchedOptionValue(name, ""));
            }
            idle.add(name);
        });
        if (!idle.isEmpty()) {
            run.notes().add("No effect in xfer: " + String.join(", ", idle) + ".");
        }
    }
}
