package xfer.engine.schemas;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import xfer.api.Notes;
import xfer.api.XferException;
import xfer.values.text.Names;

/** The tables that the user chose, by names in which "*" stands for any text. With none included, all are. */
public record TableFilter(List<String> included, List<String> excluded) {
    /** The tables of xfer's own: marks, and what runs are still working on. */
    public static final Pattern OWN = Pattern.compile("(?i)xfer_marks|(_xfer_|xfer_stage_)\\p{XDigit}{32}");

    /** Those of the names that are included, excluded ones too. */
    List<String> included(List<String> all) {
        if (included.isEmpty()) {
            return all.stream().filter(name -> !OWN.matcher(name).matches()).toList();
        }
        Set<String> chosen = new HashSet<>();
        for (String typed : included) {
            List<String> found = matches(typed, all);
            if (found.isEmpty()) {
                throw XferException.failed(
                        "--tables names " + typed + ", which is not a table." + Names.suggestion(typed, all));
            }
            chosen.addAll(found);
        }
        return all.stream().filter(chosen::contains).toList();
    }

    /** Those of the names that are excluded. An exclusion that matches nothing is noted, unless it looks like a slip. */
    Set<String> excluded(List<String> all, Predicate<String> readable, Notes notes) {
        Set<String> found =
                excluded.stream().flatMap(typed -> matches(typed, all).stream()).collect(toSet());
        List<String> unknown =
                excluded.stream().filter(typed -> matches(typed, all).isEmpty()).toList();
        unknown.forEach(typed -> requireNoSlip(
                typed,
                all.stream()
                        .filter(name -> !found.contains(name) && readable.test(name))
                        .toList()));
        if (!unknown.isEmpty()) {
            notes.add("--exclude-tables names tables that do not exist: " + String.join(", ", unknown) + ".");
        }
        return found;
    }

    /** The chosen ones among names of which none is a partition or a child of another, such as those of folders. */
    public List<String> of(List<String> all, Notes notes) {
        List<String> wanted = included(all);
        Set<String> unwanted = excluded(all, wanted::contains, notes);
        return wanted.stream().filter(name -> !unwanted.contains(name)).toList();
    }

    /** Whether it would choose a table of this name. */
    public boolean takes(String name) {
        Predicate<String> matching = typed -> !matches(typed, List.of(name)).isEmpty();
        return (included.isEmpty() || included.stream().anyMatch(matching))
                && excluded.stream().noneMatch(matching);
    }

    private static List<String> matches(String typed, List<String> all) {
        Optional<String> exact = Names.find(typed, all);
        if (exact.isPresent() || !typed.contains("*")) {
            return exact.stream().toList();
        }
        Pattern pattern = Pattern.compile(
                Stream.of(typed.split("\\*+", -1)).map(Pattern::quote).collect(joining(".*")),
                Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
        return all.stream()
                .filter(name ->
                        pattern.matcher(name).matches() && !OWN.matcher(name).matches())
                .toList();
    }

    /** Fails if an excluded name is nearly that of a table, or holds one among other words. Excluded tables are often confidential, so a typing slip must not let one through. */
    private static void requireNoSlip(String typed, List<String> read) {
        List<String> words = List.of(typed.toLowerCase(Locale.ROOT).split("[^\\p{L}\\p{N}_$]+"));
        String suggestion = read.stream()
                .filter(name -> name.equalsIgnoreCase(typed) || words.contains(name.toLowerCase(Locale.ROOT)))
                .findFirst()
                .map(name -> " Did you mean " + name + "?")
                .orElseGet(() -> Names.suggestion(typed.replaceFirst("[*%]$", ""), read));
        if (!suggestion.isEmpty()) {
            throw XferException.failed("--exclude-tables names " + typed + ", which is not a table." + suggestion
                    + " Correct the name, or drop it.");
        }
    }
}
