package xfer.cli.command;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import xfer.api.XferException;
import xfer.engine.load.LoadRequest;
import xfer.engine.load.Rejecting;
import xfer.engine.schemas.Mapping;
import xfer.values.text.Sets;

/** Flags of every tool that loads tables. */
final class LoadOptions {
    /** The values of --update-mode, spelled as in Sqoop. */
    enum UpdateMode {
        UPDATEONLY,
        ALLOWINSERT
    }

    private static final long DEFAULT_MAX_REJECTS = 1000;

    /** A column, then a type's name, arguments and modifiers. Nothing in it can end the column's definition. */
    private static final Pattern TYPED = Pattern.compile(
            "\\s*+([^=,]+?)\\s*=\\s*+((?:[\\w .\\[\\]]|\"[^\"\\\\]*+\"|\\((?:[\\w ,]|'[^'\\\\]*+')*+\\))++)(?:,|$)");

    @Option(
            names = "--update-key",
            paramLabel = "COL,...",
            description = "Update the rows that have these columns' values.")
    @Nullable
    String updateKeys;

    @Option(
            names = "--update-mode",
            paramLabel = "MODE",
            description =
                    "updateonly, or allowinsert to insert records that match no row. Default: updateonly in export, else allowinsert.")
    @Nullable
    UpdateMode updateMode;

    @Option(names = "--replace", description = "Swap a table's rows for the new ones, in the same transaction.")
    boolean replace;

    @Option(
            names = "--map-column-sql",
            paramLabel = "COL=TYPE,...",
            description = "Types for columns of new tables, such as orders.total=numeric(12,2).")
    @Nullable
    String sqlTypes;

    @Option(names = "--snake-case", description = "Name new tables and their columns like invoice_line.")
    boolean snakeCase;

    @Option(names = "--reject-dir", paramLabel = "DIR", description = "Set bad records aside here, and load the rest.")
    @Nullable
    String rejectFolder;

    @Option(
            names = "--max-rejects",
            paramLabel = "N",
            description = "Fail if more of a table's records than this are bad. Default: 1000.")
    @Nullable
    Long maxRejects;

    @Option(names = "--round", description = "Round values that have more digits than their columns, and count them.")
    boolean round;

    @Option(names = "--dry-run", description = "Print the statements that would make the tables, and change nothing.")
    boolean dryRun;

    @Option(names = "--validate", description = "Compare row counts before the commit.")
    boolean validate;

    List<String> keys() {
        return TransferOptions.list(updateKeys);
    }

    /** The options that these flags set, and those of the others that are true. */
    Set<LoadRequest.Option> options(UpdateMode usual, Map<LoadRequest.Option, Boolean> others) {
        Map<LoadRequest.Option, Boolean> all = new HashMap<>(others);
        all.putAll(Map.of(
                LoadRequest.Option.UPSERT, requireNonNullElse(updateMode, usual) == UpdateMode.ALLOWINSERT,
                LoadRequest.Option.REPLACE, replace,
                LoadRequest.Option.VALIDATE, validate,
                LoadRequest.Option.ROUND, round,
                LoadRequest.Option.DRY_RUN, dryRun));
        if (replace && !keys().isEmpty() && !all.getOrDefault(LoadRequest.Option.UPSERT, false)) {
            throw XferException.usage("--replace leaves no rows for --update-key to update. Drop one of them.");
        }
        return Sets.of(all);
    }

    /** For tools that make missing tables, and take an existing one only if a flag says what to do with it. */
    LoadRequest request(@Nullable String schema, @Nullable String table, boolean append, int writers) {
        if (append && replace) {
            throw XferException.usage("--append and --replace exclude each other. Keep one.");
        }
        return new LoadRequest(
                schema,
                table == null ? new LoadRequest.IntoNamesakes() : new LoadRequest.IntoTable(table, null),
                List.of(),
                keys(),
                options(
                        UpdateMode.ALLOWINSERT,
                        Map.of(LoadRequest.Option.ONLY_NEW, !append && !replace && keys().isEmpty())),
                writers,
                mapping());
    }

    Mapping mapping() {
        Map<String, String> types = new LinkedHashMap<>();
        String text = requireNonNullElse(sqlTypes, "").strip();
        for (Matcher pair = TYPED.matcher(text);
                pair.regionStart() < text.length();
                pair.region(pair.end(), text.length())) {
            if (!pair.lookingAt()) {
                throw XferException.usage("--map-column-sql takes column=type pairs, such as total=numeric(12,2), not "
                        + text.substring(pair.regionStart()) + ".");
            }
            types.put(pair.group(1), pair.group(2).strip());
        }
        return new Mapping(snakeCase, types);
    }

    @Nullable
    Rejecting rejecting() {
        if (maxRejects != null && maxRejects != 0 && rejectFolder == null) {
            throw XferException.usage("--max-rejects needs a place for the records. Name one with --reject-dir.");
        }
        return rejectFolder == null
                ? null
                : new Rejecting(rejectFolder, requireNonNullElse(maxRejects, DEFAULT_MAX_REJECTS));
    }
}
