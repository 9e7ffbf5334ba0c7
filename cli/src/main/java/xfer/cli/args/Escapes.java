package xfer.cli.args;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import xfer.api.XferException;

/** The backslash sequences that Sqoop reads in delimiters and NULL markers. */
public final class Escapes {
    private static final Pattern SEQUENCE = Pattern.compile(
            "\\\\(?:0[xX](\\p{XDigit}{1,4})|u(\\p{XDigit}{4})|(0[0-7]{0,3}|[1-3][0-7]{2})|([btnr\"'\\\\]))");

    private Escapes() {}

    /** Any other backslash stays, so \N needs no doubling. */
    public static String expand(String text) {
        return SEQUENCE.matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(String.valueOf(
                        match.group(4) != null
                                ? "\b\t\n\r\"'\\".charAt("btnr\"'\\".indexOf(match.group(4)))
                                : (char)
                                        (match.group(3) != null
                                                ? Integer.parseInt(match.group(3), 8)
                                                : Integer.parseInt(
                                                        requireNonNullElse(match.group(1), match.group(2)), 16)))));
    }

    /** A quote or an escape: one character, or none, which Sqoop spells \000. */
    public static String character(String flag, String text) {
        String expanded = expand(text);
        if (expanded.codePointCount(0, expanded.length()) > 1) {
            throw XferException.usage(flag + " takes one character, not " + text + ".");
        }
        return expanded.equals("\0") ? "" : expanded;
    }
}
