package xfer.warehouses.iceberg.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import xfer.api.XferException;
import xfer.api.data.BadValue;
import xfer.api.pipeline.WarehouseOptions;
import xfer.api.pipeline.WriteMode;
import xfer.values.text.Names;

/** What the user said about Iceberg. Its properties hold secrets, so it is never part of a plan. */
public record IcebergOptions(WarehouseOptions given) {
    public static final String NAME = "iceberg";

    /** Starts the key under which a property is among the flags. */
    public static final String PROPERTY = "--iceberg-property ";

    /** Stands among the flags if new rows take the place of those with their keys. */
    public static final String MERGES = "merges";

    /** The key of the {@link WriteMode}. */
    public static final String MODE = "mode";

    private static final Pattern PART =
            Pattern.compile("\\G\\h*(\"(?:[^\"]|\"\")+\"|`(?:[^`]|``)+`|[^.\"`]+?)\\h*(?:\\.(?=.)|$)");
    private static final Pattern OF_TABLE = Pattern.compile("format-version|(write|read|commit|history|gc)\\..*");

    /** The table that the flags name, or else the one of this name in their namespace. */
    public TableIdentifier table(String usual) {
        List<String> parts = new ArrayList<>(names("--iceberg-namespace"));
        List<String> own = given.has("--iceberg-table") ? names("--iceberg-table") : List.of(plain(usual));
        if (own.size() > 1 && !parts.isEmpty()) {
            throw XferException.usage("--iceberg-table has a namespace already. Drop --iceberg-namespace.");
        }
        parts.addAll(own);
        if (parts.size() == 1) {
            throw XferException.usage("An Iceberg table is in a namespace. Name it as in --iceberg-table shop.orders.");
        }
        return TableIdentifier.of(parts.toArray(String[]::new));
    }

    public Namespace namespace() {
        return Namespace.of(names("--iceberg-namespace").toArray(String[]::new));
    }

    private List<String> names(String flag) {
        String text = given.get(flag).orElse("");
        List<MatchResult> parts = PART.matcher(text).results().toList();
        if (given.has(flag) && (parts.isEmpty() || parts.get(parts.size() - 1).end() < text.length())) {
            throw XferException.usage(
                    flag + " takes names with dots between them. Put one that has a dot in double quotes.");
        }
        return parts.stream().map(part -> plain(Names.unquoted(part.group(1)))).toList();
    }

    /** Catalogs make folders of names as they are. */
    private static String plain(String name) {
        if (name.isBlank() || name.matches("(?s)\\.\\.?|.*[/\\\\\\p{Cntrl}].*")) {
            throw XferException.usage(
                    BadValue.show(name)
                            + " cannot be a name in Iceberg, which makes a folder of it. Load that table by itself, with --iceberg-table.");
        }
        return name;
    }

    /** Those for the catalog and for storage. */
    public Map<String, String> properties() {
        Map<String, String> properties = new TreeMap<>();
        given.flags().forEach((flag, value) -> {
            if (flag.startsWith(PROPERTY)) {
                properties.put(flag.substring(PROPERTY.length()), value);
            }
        });
        return properties;
    }

    /** Those that a new table gets. */
    public Map<String, String> tableProperties() {
        Map<String, String> properties = properties();
        properties.keySet().removeIf(name -> !OF_TABLE.matcher(name).matches());
        return properties;
    }

    public WriteMode mode() {
        return WriteMode.valueOf(given.required(MODE));
    }

    public boolean incremental() {
        return given.has("--incremental");
    }

    public boolean merges() {
        return given.has(MERGES);
    }

    public boolean deletesMissing() {
        return given.has("--delete-missing");
    }

    /** The flags that settle which catalog it is. */
    public List<Object> catalog() {
        return List.of(given.get("--iceberg-catalog"), given.get("--warehouse-dir"), properties());
    }
}
