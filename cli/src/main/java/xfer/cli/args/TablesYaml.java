package xfer.cli.args;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;
import xfer.api.XferException;
import xfer.values.text.Failures;

/** Reads a YAML file of tables and their flags. Every value stays the text that was typed, so that "no" and "010" mean just that. */
public final class TablesYaml {
    private static final int MAX_CHARACTERS = 1 << 20;
    private static final int MAX_DEPTH = 20;

    /** A flag, without its dashes. A null value takes back the command line's. */
    public record Flag(String name, @Nullable String value, String place) {}

    /** One table's entry. */
    public record Entry(String table, String place, List<Flag> flags) {}

    private final String path;

    /** How many more characters may be read, counting an alias as all that it stands for. */
    private long budget = 16L * MAX_CHARACTERS;

    private TablesYaml(String path) {
        this.path = path;
    }

    public static List<Entry> read(String path) {
        String text = UserFiles.read("--tables-file", path);
        if (text.length() > MAX_CHARACTERS) {
            throw XferException.usage("--tables-file " + path + " is larger than the limit of 1 MB.");
        }
        LoaderOptions limits = new LoaderOptions();
        limits.setNestingDepthLimit(MAX_DEPTH);
        limits.setMaxAliasesForCollections(Integer.MAX_VALUE); // the budget bounds what they expand to
        try {
            Node root = new Composer(new ParserImpl(new StreamReader(text), limits), new Resolver(), limits)
                    .getSingleNode();
            if (root == null || isNull(root)) {
                throw XferException.usage(
                        "--tables-file " + path + " is empty. List some tables in it, or drop the flag.");
            }
            return new TablesYaml(path).tables(root);
        } catch (MarkedYAMLException e) {
            throw XferException.usage(path + ", line " + (e.getProblemMark().getLine() + 1) + ": this is not YAML ("
                    + e.getProblem().strip() + "). Indent with spaces, and put a value that has signs in quotes.");
        } catch (YAMLException e) {
            throw XferException.usage(path + " is not a YAML file of tables: " + Failures.reason(e));
        }
    }

    private static boolean isNull(Node node) {
        return node.getTag().equals(Tag.NULL);
    }

    private String place(Node node) {
        return path + ", line " + (node.getStartMark().getLine() + 1);
    }

    private XferException wrong(Node node, String reason) {
        return XferException.usage(place(node) + ": " + reason);
    }

    private List<NodeTuple> pairs(Node node, String expected) {
        if (node instanceof MappingNode mapping) {
            return mapping.getValue();
        }
        throw wrong(node, "expected " + expected + ".");
    }

    private List<Entry> tables(Node root) {
        List<Entry> entries = new ArrayList<>();
        for (NodeTuple pair : pairs(root, "a table's name and a colon, with its flags indented below")) {
            Node flags = pair.getValueNode();
            entries.add(new Entry(
                    text(pair.getKeyNode()),
                    place(pair.getKeyNode()),
                    isNull(flags) ? List.of() : List.copyOf(flags(flags, 0).values())));
        }
        return entries;
    }

    /** A table's own flags win over those that it takes from others with "<<". */
    private Map<String, Flag> flags(Node node, int depth) {
        spend(node, depth > MAX_DEPTH ? Integer.MAX_VALUE : 1);
        Map<String, Flag> own = new LinkedHashMap<>();
        List<Node> merged = new ArrayList<>();
        for (NodeTuple pair :
                pairs(node, "a table's flags, such as check-column: id. The top level has only names of tables")) {
            Node key = pair.getKeyNode();
            String name = text(key).replaceFirst("^--", "");
            if (key.getTag().equals(Tag.MERGE)) {
                merged.addAll(items(pair.getValueNode()));
            } else if (own.put(name, new Flag(name, value(name, pair.getValueNode()), place(key))) != null) {
                throw wrong(key, name + " is given twice. Keep one.");
            }
        }
        merged.forEach(other -> flags(other, depth + 1).forEach(own::putIfAbsent));
        return own;
    }

    private static List<Node> items(Node node) {
        return node instanceof SequenceNode list ? list.getValue() : List.of(node);
    }

    /** A list or a map becomes the flag's own spelling of one: a,b or a=x,b=y. */
    private @Nullable String value(String flag, Node node) {
        if (node instanceof ScalarNode scalar && scalar.getValue().isBlank()) {
            throw wrong(node, flag + " needs a value.");
        }
        if (node instanceof MappingNode mapping) {
            return mapping.getValue().stream()
                    .map(pair -> text(pair.getKeyNode()) + "=" + text(pair.getValueNode()))
                    .collect(joining(","));
        }
        return isNull(node) || items(node).isEmpty()
                ? null
                : items(node).stream().map(this::text).collect(joining(","));
    }

    private String text(Node node) {
        if (!(node instanceof ScalarNode scalar)) {
            throw wrong(
                    node, "expected a single value. The top level has the tables' names, and each table its flags.");
        }
        // YAML takes the start of "! deleted" for a tag, which would leave the opposite condition.
        if (node.getStartMark().getPointer() < node.getStartMark().getBuffer().length
                && node.getStartMark().getBuffer()[node.getStartMark().getPointer()] == '!') {
            throw wrong(node, "a value that starts with ! needs quotes.");
        }
        spend(node, scalar.getValue().length() + 1);
        return scalar.getValue().strip();
    }

    private void spend(Node node, int characters) {
        budget -= characters;
        if (budget < 0) {
            throw wrong(
                    node,
                    "the aliases expand past the limit of 16 MB, or of " + MAX_DEPTH + " levels. Write the flags out.");
        }
    }
}
