package xfer.engine.increments;

import java.io.IOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.file.Mark;
import xfer.api.pipeline.Contents;
import xfer.engine.pipeline.Engine;
import xfer.engine.schemas.Relation;

/**
 * Where an increment starts.
 *
 * @param mark null unless the run goes on from one
 * @param last the highest value that is not new; null if all are
 * @param given whether the user has said so
 */
public record Start(@Nullable Mark mark, @Nullable BigDecimal last, boolean given) {
    static Start of(
            Engine engine, CheckColumn check, Mark.Scope scope, Relation relation, Incremental options, Contents target)
            throws IOException {
        String firstValue =
                options.memory().marks().isEmpty() ? options.memory().firstValue() : null;
        Mark stored = MarkLookup.latest(
                engine, scope, target, options.memory(), relation, options.lastValue() != null || firstValue != null);
        String given = options.lastValue() != null ? options.lastValue() : stored == null ? firstValue : null;
        if (given == null
                && !options.merges()
                && (stored == null || target.holdsUnmarkedRows())
                && target.holdsRows()) {
            throw XferException.failed(target.name() + " has rows but no mark, so those of " + relation.name()
                    + " could be doubled. Say where they end with --last-value.");
        }
        BigDecimal value = given == null ? null : check.parse(given);
        Mark mark = stored != null && (given == null || (value != null && names(value, stored, check))) ? stored : null;
        BigDecimal bound = mark == null ? value : CheckColumn.number(mark.value());
        return new Start(mark, bound == null ? null : bound.subtract(shift(scope.mode())), given != null);
    }

    private static boolean names(BigDecimal value, Mark mark, CheckColumn check) {
        return CheckColumn.same(value, CheckColumn.number(mark.value()))
                || (mark.lastValue() != null && CheckColumn.same(value, check.parse(mark.lastValue())));
    }

    /**
     * How far --last-value is above the highest value that was taken. Under append Sqoop means that value itself, but under
     * lastmodified the lowest that was not taken.
     */
    static BigDecimal shift(Mark.Mode mode) {
        return mode == Mark.Mode.APPEND ? BigDecimal.ZERO : BigDecimal.ONE;
    }

    boolean first() {
        return mark == null && last == null;
    }

    Mark.@Nullable Window window() {
        return mark == null ? null : mark.window();
    }

    /** This run reads no value at or below this one, but for gaps. */
    @Nullable
    BigDecimal floor() {
        Mark.Window window = window();
        return window == null ? last : CheckColumn.number(window.floor());
    }

    @Nullable
    Span ahead() {
        return mark == null || mark.ahead() == null ? null : Span.of(mark.ahead());
    }
}
