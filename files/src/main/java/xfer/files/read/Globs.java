package xfer.files.read;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import xfer.api.XferException;
import xfer.api.file.Storage;

/** Paths with wildcards, as shells and Hadoop know them: *, ?, [a-z], {a,b}, and ** for any depth of folders. */
final class Globs {
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

    private Globs() {}

    /** The folder in which the pattern's first wildcard is. */
    static String base(String pattern) {
        Matcher wildcard = WILDCARD.matcher(pattern);
        return wildcard.find() ? Storage.parent(pattern.substring(0, wildcard.end())) : pattern;
    }

    /** What matches a resolved pattern, in order of name. A wildcard passes hidden files over, as reading their folder does. */
    static List<Storage.Entry> matches(Storage storage, String pattern) throws IOException {
        String base = base(pattern);
        Optional<Storage.Entry> top = storage.find(base);
        List<Storage.Entry> found = new ArrayList<>();
        if (top.isPresent()) {
            List<String> levels =
                    List.of(pattern.substring(Storage.child(base, "").length()).split("/"));
            collect(storage, top.get(), levels, found);
        }
        return found;
    }

    private static void collect(Storage storage, Storage.Entry at, List<String> levels, List<Storage.Entry> found)
            throws IOException {
        if (levels.isEmpty()) {
            found.add(at);
            return;
        }
        if (!at.folder()) {
            return;
        }
        String level = levels.get(0);
        List<String> rest = levels.subList(1, levels.size());
        boolean anyDepth = level.equals("**");
        if (anyDepth && !rest.isEmpty()) {
            collect(storage, at, rest, found);
        }
        PathMatcher matcher = matcher(level);
        for (Storage.Entry entry : storage.list(at.path())) {
            if ((!entry.hidden() || Storage.hidden(level)) && matcher.matches(Path.of(entry.name()))) {
                collect(storage, entry, anyDepth && (entry.folder() || !rest.isEmpty()) ? levels : rest, found);
            }
        }
    }

    private static PathMatcher matcher(String level) {
        try {
            return FileSystems.getDefault().getPathMatcher("glob:" + level);
        } catch (PatternSyntaxException e) {
            throw XferException.usage(
                    "No file is named " + level + ", and as a pattern it is wrong: " + e.getDescription() + ".");
        }
    }
}
