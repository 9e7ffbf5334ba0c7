package xfer.databases.ddl;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.stream.IntStream;

/**
 * A stretch of SQL that a catalog gave, as tokens that know their place, so that parts of it can be cut out unchanged.
 *
 * @param from where it starts in the source
 * @param to where it ends
 */
public record Clause(Syntax syntax, String source, int from, int to, List<Token> tokens) {
    /** What a token is. */
    public enum Kind {
        BITS,
        STRING,
        NAME,
        NUMBER,
        WORD,
        SYMBOL
    }

    /** One token, with any quotes round it. */
    public record Token(Kind kind, String text, int from, int to) {
        /** Whether it is this keyword or symbol. */
        public boolean is(String word) {
            return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(word);
        }
    }

    public static Clause of(Syntax syntax, String sql) {
        List<Token> tokens = new ArrayList<>();
        for (Matcher token = syntax.token().matcher(sql); token.find(); ) {
            for (Kind kind : Kind.values()) {
                if (token.start(kind.name().toLowerCase(Locale.ROOT)) >= 0) {
                    tokens.add(new Token(kind, token.group(), token.start(), token.end()));
                }
            }
        }
        return new Clause(syntax, sql, 0, sql.length(), tokens);
    }

    public int size() {
        return tokens.size();
    }

    /** The token at an index, or an empty one if the index is outside the clause. */
    public Token at(int index) {
        return index < 0 || index >= size() ? new Token(Kind.SYMBOL, "", to, to) : tokens.get(index);
    }

    /** What a name or a string stands for. */
    public String value(int index) {
        Token token = at(index);
        if (token.kind() == Kind.NAME) {
            String mark = token.text().substring(token.text().length() - 1);
            return token.text().substring(1, token.text().length() - 1).replace(mark + mark, mark);
        }
        return token.kind() == Kind.STRING ? syntax.decoded(token.text()) : token.text();
    }

    /** Whether these words, with spaces between them, stand at the index. */
    public boolean has(int index, String words) {
        String[] each = words.split(" ");
        return IntStream.range(0, each.length).allMatch(i -> at(index + i).is(each[i]));
    }

    /** Every index, outside parentheses, at which the words stand. */
    public List<Integer> all(String words) {
        List<Integer> found = new ArrayList<>();
        for (int index = 0; index < size(); index = after(index)) {
            if (has(index, words)) {
                found.add(index);
            }
        }
        return found;
    }

    /** The first of those, or -1. */
    public int find(String words) {
        return all(words).stream().findFirst().orElse(-1);
    }

    public boolean contains(String words) {
        return find(words) >= 0;
    }

    /** The index after a token or, if it opens a parenthesis, after the one that closes it. */
    public int after(int index) {
        int depth = 0;
        do {
            depth += at(index).is("(") ? 1 : at(index).is(")") ? -1 : 0;
            index++;
        } while (depth > 0 && index < size());
        return index;
    }

    /** The tokens from one index up to another, with the comments round them. */
    public Clause slice(int first, int end) {
        return new Clause(
                syntax,
                source,
                first == 0 ? from : at(first - 1).to(),
                at(end).from(),
                tokens.subList(first, Math.min(end, size())));
    }

    /** What the parenthesis that opens at the index holds. */
    public Clause inside(int index) {
        return slice(index + 1, after(index) - 1);
    }

    /** Its parts between commas. */
    public List<Clause> items() {
        List<Clause> items = new ArrayList<>();
        int first = 0;
        for (int comma : all(",")) {
            items.add(slice(first, comma));
            first = comma + 1;
        }
        items.add(slice(first, size()));
        return items;
    }

    /** The items in the first parentheses, such as a table's columns or an index's parts. */
    public List<Clause> body() {
        return inside(find("(")).items();
    }

    /** The name that each item starts with. */
    public List<String> names() {
        return items().stream().map(item -> item.value(0)).toList();
    }

    /** Its text, with the tokens from one index up to another replaced. */
    public Clause replacing(int first, int end, String other) {
        return of(
                syntax,
                source.substring(from, at(first).from())
                        + other
                        + source.substring(at(end - 1).to(), to));
    }

    /** The text of the tokens from one index up to another. */
    public String text(int first, int end) {
        return source.substring(at(first).from(), at(end - 1).to());
    }

    public String sql() {
        return source.substring(from, to).strip();
    }
}
