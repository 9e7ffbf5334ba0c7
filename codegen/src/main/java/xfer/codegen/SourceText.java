package xfer.codegen;

import static java.util.stream.Collectors.joining;

import com.github.javaparser.JavaParser;
import com.github.javaparser.ParseResult;
import com.github.javaparser.ParserConfiguration;
import com.github.javaparser.ast.CompilationUnit;
import com.github.javaparser.ast.body.BodyDeclaration;
import com.github.javaparser.ast.body.ClassOrInterfaceDeclaration;
import java.util.HexFormat;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One class, built member by member. A type is written as «its.full.Name», and is imported unless a name of the user's hides it. */
final class SourceText {
    private static final Pattern TYPE = Pattern.compile("«([\\w.]+)\\.(\\w+)»");
    private static final int LITERAL_WIDTH = 90;

    // The raw language level skips the validators, which need reflection. The compiler checks the result anyway.
    private final JavaParser parser = new JavaParser(new ParserConfiguration()
            .setLanguageLevel(ParserConfiguration.LanguageLevel.RAW)
            .setStoreTokens(true));
    private final CompilationUnit unit = new CompilationUnit();
    private final Set<String> hidden;
    private final Set<String> imports = new TreeSet<>();
    private final ClassOrInterfaceDeclaration type;

    SourceText(Model model, String declaration, String comment) {
        this.hidden = Stream.concat(
                        Stream.of(model.record(), model.dao()),
                        model.properties().stream().map(Model.Property::field))
                .collect(Collectors.toSet());
        this.type = parse(declaration + " {}").asClassOrInterfaceDeclaration();
        type.setJavadocComment(comment(comment));
        unit.addType(type);
        if (!model.packageName().isEmpty()) {
            unit.setPackageDeclaration(model.packageName());
        }
    }

    void add(String member) {
        add("", member);
    }

    void add(String comment, String member) {
        BodyDeclaration<?> parsed = parse(member);
        if (!comment.isBlank()) {
            parsed.setComment(new com.github.javaparser.ast.comments.TraditionalJavadocComment(comment(comment)));
        }
        type.addMember(parsed);
    }

    /** Adds a helper only if the class calls it. */
    void addIfCalled(String name, String member) {
        if (type.toString().contains(name + "(")) {
            add(member);
        }
    }

    private BodyDeclaration<?> parse(String code) {
        ParseResult<BodyDeclaration<?>> result =
                parser.parseBodyDeclaration(TYPE.matcher(code).replaceAll(named -> {
                    if (hidden.contains(named.group(2))) {
                        return "$1.$2";
                    }
                    if (!named.group(1).equals("java.lang")) {
                        imports.add(named.group(1) + "." + named.group(2));
                    }
                    return "$2";
                }));
        return result.getResult()
                .filter(parsed -> result.isSuccessful())
                .orElseThrow(() -> new IllegalStateException(result.getProblems() + " in " + code));
    }

    /** Makes text safe for a comment: nothing in it can end the comment, start a tag, or be read as a Unicode escape. */
    private static String comment(String text) {
        return text.strip()
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace("*/", "*&#47;")
                .replace("\\", "&#92;")
                .replace("@", "&#64;")
                .replaceAll("[\\s\\p{Cntrl}]+", " ");
    }

    /** An expression for the text. A long one is cut after a comma, into parts of a readable length. */
    static String literal(String text) {
        StringBuilder literal = new StringBuilder("\"");
        int start = 0;
        for (int at = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            // Octal, since the compiler would turn a Unicode escape back into the character before it read the literal.
            literal.append(
                    c == '"' || c == '\\'
                            ? "\\" + c
                            : c < ' ' || c == '«'
                                    ? "\\" + Integer.toOctalString(512 + c).substring(1)
                                    : c);
            if (at - start > LITERAL_WIDTH && text.startsWith(", ", at - 1)) {
                literal.append("\" + \"");
                start = at;
            }
        }
        return literal + "\"";
    }

    /** Prints the class in ASCII, so that it compiles whatever the compiler's encoding. */
    String print() {
        imports.forEach(unit::addImport);
        return unit.toString()
                .replace("\" + \"", "\"\n            + \"")
                .chars()
                .mapToObj(c ->
                        c < 128 ? Character.toString(c) : "\\u" + HexFormat.of().toHexDigits((char) c))
                .collect(joining());
    }
}
