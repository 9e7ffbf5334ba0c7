package xfer.values.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import xfer.api.file.Mark;

/** Tells passwords and keys from other text, so that none is shown or stored. */
public final class Secrets {
    private static final String WORD =
            "(?:password|passwd|passphrase|pwd|secret|token|api_?key|private_?key|credential)\\w*";

    /**
     * Matches a URL's login, with what precedes it as a group. Digits after the colon are a port, not a password, if the "@"
     * belongs to a later setting.
     */
    private static final String LOGIN = "(//[^:/?;\\s\\[(]*:)(?!\\d+[/?;,][^@\\s]*=)\\S*(?=@)";

    /** Each way to put a secret in a URL or in SQL, with what precedes it as a group. What ends a value depends on what began its setting. */
    private static final Pattern SECRET = Pattern.compile(
            String.join(
                    "|",
                    "([?&]\\w*" + WORD + "=)[^&\\n]*",
                    "([;:] *\\w*" + WORD + " *=) *(?:\\{[^}]*+(?:}}[^}]*+)*+}|[^;\\n]*+(?:(?<=\\\\);[^;\\n]*+)*+)",
                    "(" + WORD + "=)(?:'[^']++'(?:'[^']*+')*+|''[^']++''|[^&;\\s]*)",
                    LOGIN,
                    "(jdbc:oracle:\\w+:(?:\"[^\"]*\"|[^/@\\s]+)/)(?:\"[^\"]*\"|\\S*)(?=@)",
                    "((?:\\bpassword|\\bidentified +by)(?: *= *| +(?=')))(?:(?:'[^']*+')++|\\S+)"),
            Pattern.CASE_INSENSITIVE);

    private static final Pattern PROPERTY = Pattern.compile(
            "(?i).*(password|passwd|passphrase|pwd|secret|token|credential|authorization|cookie|(secret|access|private|api|encryption|sse)[._-]?key([.-]?id)?)|.*\\.(account\\.key|client\\.secret|sas)\\..*");

    private static final Pattern QUERY = Pattern.compile("(?s)([^\"`]*? query )(.*)");
    private static final String DIGEST = "sha256:";

    private Secrets() {}

    /** Hides the passwords in a text, such as those of URLs. */
    public static String redact(String text) {
        return SECRET.matcher(text).replaceAll("$1$2$3$4$5$6***");
    }

    /** Removes the settings of a URL that {@link #redact} has hidden. */
    public static String withoutSettings(String url) {
        return redact(url).replaceAll("(?i)(?<=[?&;:]) *\\w*" + WORD + " *=\\*\\*\\*[&;]?", "");
    }

    /** Whether a property of Hadoop's kind is a secret, or holds one. */
    public static boolean inProperty(String name, String value) {
        return (PROPERTY.matcher(name).matches() && !value.matches("(?i)true|false|"))
                || !redact(value).equals(value);
    }

    /**
     * A mark's scope with the user's SQL replaced by its digest. The SQL may hold a password, and a mark needs it only for
     * comparing.
     */
    public static Mark.Scope digested(Mark.Scope scope) {
        Matcher query = QUERY.matcher(scope.source());
        return new Mark.Scope(
                scope.mode(),
                query.matches() ? query.group(1) + digest(query.group(2)) : scope.source(),
                digest(scope.filter()),
                scope.column());
    }

    /** A mark of format version 1, which stored the user's SQL as it was, with that SQL digested. */
    public static Mark migrated(Mark mark) {
        return mark.in(digested(mark.scope()));
    }

    /** The digest of a text. One that is a digest already, or empty, stays as it is. */
    public static String digest(String text) {
        if (text.isEmpty() || text.matches(DIGEST + "\\p{XDigit}{64}")) {
            return text;
        }
        try {
            return DIGEST
                    + HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
