package xfer.cli.args;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.values.text.Names;

/** Rewrites every spelling that Sqoop takes, and dashes pasted from web pages, as --flag=value. */
public final class Arguments {
    private static final Pattern FLAG =
            Pattern.compile("(?s)[-\\u2010-\\u2015\\u2212]{1,2}([A-Za-z][\\w.-]*)(?:(=|\\h+)(.*))?");
    private static final Pattern ATTACHED = Pattern.compile("(?s)[-\\u2010-\\u2015\\u2212](m(?=\\d)|D)(.+)");
    /** What Sqoop passed on to mysqldump, where that changed no row. */
    private static final Pattern DUMP_FLAG =
            Pattern.compile("--(default-character-set=.*|single-transaction|quick|(skip-)?lock-tables(=.*)?)");

    private Arguments() {}

    public static String tool(String word) {
        return word.matches("--?(h|help)") ? "help" : word.matches("--?(V|version)") ? "version" : word;
    }

    public static List<String> normalize(List<String> words, CommandSpec spec, Run run) {
        List<String> normal = new ArrayList<>();
        Set<OptionSpec> seen = new HashSet<>();
        String previous = spec.name();
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            if (word.equals("--") || word.isBlank()) {
                continue; // the connector's flags, which follow "--" in Sqoop, are ordinary flags here
            }
            if (DUMP_FLAG.matcher(word).matches()) {
                run.notes().add(word + " has no effect in xfer.");
                continue;
            }
            Matcher flag = FLAG.matcher(word);
            Matcher attached = ATTACHED.matcher(word);
            OptionSpec option = flag.matches() ? find(spec, flag.group(1)) : null;
            String value = option != null ? flag.group(3) : null;
            if (option == null && attached.matches()) {
                option = find(spec, attached.group(1));
                value = attached.group(2);
            }
            if (option == null && !flag.matches() && !word.startsWith("-") && takesPaths(spec.findOption(previous))) {
                normal.add(previous + "=" + word);
                continue;
            }
            if (option == null) {
                if (flag.matches()
                        || word.startsWith("-")
                        || spec.positionalParameters().isEmpty()) {
                    throw unknown(flag.matches() ? flag.group(1) : null, word, previous, spec);
                }
                normal.add(word);
                continue;
            }
            previous = option.longestName();
            if (value != null && option.arity().max() == 0 && !value.matches("(?i)true|false")) {
                throw XferException.usage(
                        previous + " takes no value." + (previous.equals("-P") ? " It asks for the password." : ""));
            }
            if (value == null && option.arity().min() > 0) {
                value = rest.hasNext() ? rest.next() : null;
                if (value == null
                        || (value.startsWith("--") && spec.optionsMap().containsKey(value) && !isSecret(previous))) {
                    throw XferException.usage(previous + " needs a value. See xfer help " + spec.name() + ".");
                }
            }
            if (seen.add(option) || option.isMultiValue()) {
                normal.add(value == null ? previous : previous + "=" + value);
            } else if (value != null) {
                run.notes().add(previous + " was given twice. The first counts, as in Sqoop.");
            }
        }
        return normal;
    }

    private static @Nullable OptionSpec find(CommandSpec spec, String name) {
        OptionSpec option = spec.optionsMap().get("--" + name);
        return option != null ? option : spec.optionsMap().get("-" + name);
    }

    /** Whether further words after the flag's value are paths too, as when a shell has expanded a glob. */
    private static boolean takesPaths(@Nullable OptionSpec option) {
        return option != null && option.isMultiValue() && option.paramLabel().equals("PATH");
    }

    private static boolean isSecret(String flag) {
        return flag.contains("password")
                || flag.equals("-P")
                || flag.matches("--connect|--to|--iceberg-(catalog|property)");
    }

    /** The error for a word that is no flag. Such a word may be a password, so it is shown only where it cannot be one. */
    private static XferException unknown(@Nullable String flag, String word, String previous, CommandSpec spec) {
        String help = " See xfer help " + spec.name() + " --all.";
        if (flag == null) {
            boolean shown =
                    !isSecret(previous) && !previous.endsWith("username") && word.matches("[\\p{L}\\p{N}_,=<>*]+");
            return XferException.usage("Unexpected " + (shown ? "\"" + word + "\"" : "word") + " after " + previous
                    + ". Put a value that has spaces in quotes." + help);
        }
        String suggestion = Names.suggestion("--" + flag, spec.optionsMap().keySet());
        boolean joined = word.startsWith("--")
                ? flag.matches("password[^-].*")
                : flag.matches("[pP].*") && (suggestion.isEmpty() || !flag.matches("pa[a-z-]*"));
        if (joined) {
            return XferException.usage("xfer " + spec.name()
                    + " has no flag -p, and none that a password is joined to. Did you mean -P or --password?");
        }
        return XferException.usage("xfer " + spec.name() + " has no flag " + (flag.length() == 1 ? "-" : "--") + flag
                + "." + (suggestion.isEmpty() ? help : suggestion));
    }
}
