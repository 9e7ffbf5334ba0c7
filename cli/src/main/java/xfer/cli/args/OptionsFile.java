package xfer.cli.args;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import xfer.api.XferException;

/** Splices files of one argument a line into the command line. */
public final class OptionsFile {
    private static final Pattern FLAG = Pattern.compile("[-–—]{1,2}options-file(?:=(.*))?");

    private OptionsFile() {}

    public static List<String> splice(List<String> words) {
        List<String> spliced = new ArrayList<>();
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            Matcher flag = FLAG.matcher(word);
            if (!flag.matches()) {
                spliced.add(word);
            } else if (flag.group(1) == null && !rest.hasNext()) {
                throw XferException.usage("--options-file needs the name of a file.");
            } else {
                spliced.addAll(read(flag.group(1) != null ? flag.group(1) : rest.next()));
            }
        }
        return spliced;
    }

    private static List<String> read(String path) {
        List<String> words = new ArrayList<>();
        StringBuilder continued = new StringBuilder();
        for (String raw : UserFiles.read("--options-file", path).lines().toList()) {
            String line = raw.strip();
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            if (line.endsWith("\\") && !line.matches("\\\\{1,2}")) { // alone on a line, it is the value of --escaped-by
                continued.append(line, 0, line.length() - 1);
            } else {
                words.add(unquoted(continued.append(line).toString()));
                continued.setLength(0);
            }
        }
        if (!continued.isEmpty()) {
            throw XferException.usage("The last line of " + path
                    + " ends in a backslash, but nothing follows. Remove it, or put the value in quotes.");
        }
        return words;
    }

    private static String unquoted(String word) {
        boolean quoted = word.length() >= 2
                && (word.charAt(0) == '"' || word.charAt(0) == '\'')
                && word.endsWith(word.substring(0, 1));
        return quoted ? word.substring(1, word.length() - 1) : word;
    }
}
