package xfer.values.sql;

import static java.util.stream.Collectors.toCollection;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import xfer.values.text.Names;

/**
 * SQL as tokens, so that nothing in a string, a comment or a quoted name is taken for syntax. Text that databases read in
 * different ways becomes one token of its own kind, and xfer then assumes nothing about that SQL.
 */
public record SqlText(List<Token> tokens) {
    private static final Pattern TOKEN = Pattern.compile("""
        (?<blank>\\s++|--(?=\\s|\\z)[^\\n]*+|/\\*(?![!M])(?:[^*/]++|\\*(?!/)|/(?!\\*))*+\\*/)\
        |(?<string>'(?:[^'\\\\]++|''|\\\\[^'])*+')\
        |(?<name>"(?:[^"\\\\]++|"")++"|`(?:[^`]++|``)++`|\\[[\\p{L}\\p{N}_ ]++])\
        |(?<word>\\$CONDITIONS|[\\p{L}_][\\p{L}\\p{N}_$]*+)\
        |(?<number>\\d[\\w.]*+)\
        |(?<symbol>::|(?!--|/\\*)[-+*/%<>=!|&^~(),.;])\
        |.""", Pattern.DOTALL);

    /** What a token is. */
    public enum Kind {
        WORD,
        NAME,
        STRING,
        NUMBER,
        SYMBOL,
        ODD
    }

    /**
     * One token, with any quotes round it.
     *
     * @param depth how many parentheses enclose it
     */
    public record Token(Kind kind, String text, int depth) {
        private static final Token NONE = new Token(Kind.SYMBOL, "", 0);

        /** Whether it is one of these words or symbols, which are in upper case, with spaces between them. */
        public boolean is(String words) {
            return (kind == Kind.WORD || kind == Kind.SYMBOL)
                    && (" " + words + " ").contains(" " + text.toUpperCase(Locale.ROOT) + " ");
        }

        public boolean identifier() {
            return kind == Kind.WORD || kind == Kind.NAME;
        }

        public String name() {
            return Names.unquoted(text);
        }
    }

    public static SqlText of(String sql) {
        List<Token> tokens = new ArrayList<>();
        int depth = 0;
        for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
            if (token.group("blank") == null) {
                Kind kind = Stream.of(Kind.values())
                        .filter(each ->
                                each == Kind.ODD || token.group(each.name().toLowerCase(Locale.ROOT)) != null)
                        .findFirst()
                        .orElseThrow();
                depth -= token.group().equals(")") ? 1 : 0;
                tokens.add(new Token(kind, token.group(), depth));
                depth += token.group().equals("(") ? 1 : 0;
            }
        }
        return new SqlText(tokens);
    }

    /** The token at an index, or an empty one if the index is outside the text. */
    public Token at(int index) {
        return index < 0 || index >= tokens.size() ? Token.NONE : tokens.get(index);
    }

    public boolean clear() {
        return tokens.stream().noneMatch(token -> token.kind() == Kind.ODD);
    }

    /** The tokens that are outside all parentheses. */
    public SqlText outermost() {
        return new SqlText(tokens.stream().filter(token -> token.depth() == 0).toList());
    }

    public boolean has(String words) {
        return tokens.stream().anyMatch(token -> token.is(words));
    }

    /** Whether the statement itself, and not only a subquery or a window, has an ORDER BY. */
    public boolean ordered() {
        return IntStream.range(0, tokens.size())
                .anyMatch(i ->
                        at(i).depth() == 0 && at(i).is("ORDER") && at(i + 1).is("BY"));
    }

    /** The names that a parenthesis follows. */
    public List<Token> calls() {
        return IntStream.range(0, tokens.size())
                .filter(i -> at(i).identifier() && at(i + 1).is("("))
                .mapToObj(this::at)
                .toList();
    }

    /** Every name that could be a table's, with the name before its dot, if there is one. */
    public Set<TableName> names() {
        return IntStream.range(0, tokens.size())
                .filter(i -> at(i).identifier() && !at(i + 1).is("."))
                .mapToObj(i -> new TableName(at(i - 1).is(".") ? at(i - 2).name() : null, at(i).name()))
                .collect(toCollection(LinkedHashSet::new));
    }

    /** Whether a text in it is one that databases read as the present, such as 'now'. */
    public boolean spellsNow() {
        return tokens.stream()
                .anyMatch(token -> token.kind() == Kind.STRING
                        && token.text().matches("(?is)'\\s*(now|today|tomorrow|yesterday)\\b.*"));
    }

    /** Whether the word does nothing but filter the rows of a single SELECT, so that conditions which divide them divide its result. */
    public boolean filtersBy(String word) {
        SqlText outer = outermost();
        int index = IntStream.range(0, outer.tokens.size())
                .filter(i -> outer.at(i).is(word))
                .findFirst()
                .orElse(-1);
        return index > 0
                && clear()
                && tokens.stream().filter(token -> token.is(word)).count() == 1
                && new SqlText(outer.tokens.subList(0, index)).has("WHERE")
                && outer.at(index - 1).is("WHERE AND")
                && (index + 1 == outer.tokens.size() || outer.at(index + 1).is("AND ORDER ;"))
                && !outer.has("OR XOR DISTINCT DISTINCTROW UNIQUE GROUP HAVING UNION INTERSECT EXCEPT MINUS");
    }
}
