package xfer.engine.verify;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.BadValue;
import xfer.api.data.Column;
import xfer.api.data.Conventions;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.values.Cast;
import xfer.values.CellText;
import xfer.values.text.Json;

/** How a column of one database is compared with that of another: both are cast to this type, and brought into this form. */
public record Meaning(Type type, Form form) {
    /** The spellings that stand for one value. */
    public enum Form {
        EXACT,
        PADDED,
        NUMBER,
        JSON,
        UUID
    }

    private static final Set<Kind> WHOLE = EnumSet.of(Kind.BOOLEAN, Kind.FLAG, Kind.INT, Kind.LONG);
    private static final Set<Kind> MOMENTS = EnumSet.of(Kind.TIMESTAMP, Kind.INSTANT);

    /** The kinds that decide how the other side is read, if either side has one. The first that it has wins. */
    private static final List<Kind> LEADING =
            List.of(Kind.INSTANT, Kind.TIMESTAMP, Kind.DATE, Kind.TIME, Kind.DOUBLE, Kind.FLOAT, Kind.BINARY);

    static Meaning of(Column one, Column other) {
        Set<Kind> kinds = EnumSet.of(one.kind(), other.kind());
        Predicate<String> either =
                types -> one.sqlType().matches(types) || other.sqlType().matches(types);
        Optional<Kind> leading = LEADING.stream().filter(kinds::contains).findFirst();
        if (leading.isPresent() || WHOLE.containsAll(kinds)) {
            return new Meaning(Type.of(leading.orElse(Kind.LONG)), Form.EXACT);
        }
        if (kinds.equals(Set.of(Kind.STRING))) {
            return new Meaning(
                    Type.STRING,
                    either.test("jsonb?") || one.type().json() || other.type().json()
                            ? Form.JSON
                            : either.test("uuid")
                                            || one.type().equals(Type.UUID)
                                            || other.type().equals(Type.UUID)
                                    ? Form.UUID
                                    : either.test("bpchar|n?char(acter)?\\s*(\\(.*)?") ? Form.PADDED : Form.EXACT);
        }
        if (kinds.equals(Set.of(Kind.BOOLEAN, Kind.STRING))) {
            return new Meaning(Type.of(Kind.BOOLEAN), Form.EXACT);
        }
        return one.type().inline() && one.type().equals(other.type())
                ? new Meaning(one.type(), Form.EXACT)
                : new Meaning(Type.STRING, Form.NUMBER);
    }

    /** For files that another program wrote, whose JSON a database may have respelled. None if they have no JSON. */
    static List<Meaning> ofForeign(List<Column> columns) {
        return columns.stream().noneMatch(column -> column.type().json())
                ? List.of()
                : columns.stream()
                        .map(column -> column.type().json()
                                ? new Meaning(Type.STRING, Form.JSON)
                                : new Meaning(column.type(), Form.EXACT))
                        .toList();
    }

    /** The cast from one side's own type, or null if its cells need none. A value that has no such meaning keeps its text. */
    @Nullable
    Cast from(Type own) {
        CellText text = new CellText(WHOLE.contains(own.kind()) ? Type.of(Kind.LONG) : own, ZoneOffset.UTC);
        return switch (form) {
            case EXACT -> type.inline() ? exact(own, text) : own.inline() ? respelled(text, same -> same) : null;
            case PADDED ->
                (in, inRow, out, outRow) -> {
                    int end = in.to(inRow);
                    while (end > in.from(inRow) && in.heap.array[end - 1] == ' ') {
                        end--;
                    }
                    out.setBytes(outRow, in.heap.array, in.from(inRow), end);
                };
            case NUMBER -> respelled(text, Meaning::number);
            case JSON -> respelled(text, Json::canonical);
            case UUID -> respelled(text, uuid -> uuid.toLowerCase(Locale.ROOT));
        };
    }

    private static Cast respelled(CellText text, UnaryOperator<String> spelling) {
        return (in, inRow, out, outRow) -> out.setText(outRow, spelling.apply(requireNonNull(text.text(in, inRow))));
    }

    private static String number(String text) {
        try {
            BigDecimal number = new BigDecimal(text).stripTrailingZeros();
            return Math.abs(number.scale()) < 100 ? number.toPlainString() : number.toString();
        } catch (NumberFormatException e) {
            return text;
        }
    }

    private Cast exact(Type own, CellText text) {
        boolean sameCells =
                Stream.of(WHOLE, MOMENTS).anyMatch(kinds -> kinds.contains(own.kind()) && kinds.contains(type.kind()));
        Cast cast = Cast.of(own, type, Conventions.standard(ZoneOffset.UTC));
        return (in, inRow, out, outRow) -> {
            try {
                if (!sameCells || in.states[inRow] != Vector.VALUE) {
                    cast.apply(in, inRow, out, outRow);
                }
                if (out.states[outRow] == Vector.VALUE) {
                    return;
                }
            } catch (BadValue misfit) {
                // It is compared as the text below.
            }
            out.setVerbatim(
                    outRow,
                    requireNonNull(text.text(in, inRow)).replaceFirst("(:\\d\\d)(?:\\.0+|(\\.\\d*[1-9])0+)$", "$1$2"));
        };
    }
}
