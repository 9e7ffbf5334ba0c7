package xfer.engine.increments;

import java.math.BigDecimal;
import java.util.List;
import xfer.api.file.Mark;

/** Some values of a check column. Both ends are included. */
record Span(BigDecimal from, BigDecimal to) {
    static Span of(Mark.Range stored) {
        return new Span(new BigDecimal(stored.from()), new BigDecimal(stored.to()));
    }

    Mark.Range stored() {
        return new Mark.Range(from.toPlainString(), to.toPlainString());
    }

    String condition(CheckColumn check) {
        return "(" + check.is(">=", from) + " AND " + check.is("<=", to) + ")";
    }

    /** For at least one span. Nested in halves, since servers limit an expression's depth. */
    static String anyOf(List<Span> spans, CheckColumn check) {
        int half = spans.size() / 2;
        return half == 0
                ? spans.get(0).condition(check)
                : "(" + anyOf(spans.subList(0, half), check) + " OR " + anyOf(spans.subList(half, spans.size()), check)
                        + ")";
    }

    Span with(Span other) {
        return new Span(from.min(other.from), to.max(other.to));
    }
}
