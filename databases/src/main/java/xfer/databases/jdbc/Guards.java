package xfer.databases.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.function.Predicate;
import xfer.api.data.BadValue;
import xfer.api.data.Conventions;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.database.Guard;
import xfer.values.Parser;

/** Guards that look at the text of a value. */
public final class Guards {
    /** A rule for the text of a value. It counts in the cells what it rounds, and returns the text to send. */
    @FunctionalInterface
    public interface Rule {
        Rule NONE = (text, cells, conventions) -> text;

        String apply(String text, Vector cells, Conventions conventions);
    }

    private Guards() {}

    /** For a column whose cells are text, as those of strings and of wide decimals are. */
    public static Guard of(Rule rule) {
        return rule.equals(Rule.NONE)
                ? Guard.NONE
                : ofValues((cells, row, conventions) -> {
                    String text = cells.text(row);
                    String sent = rule.apply(text, cells, conventions);
                    if (!sent.equals(text)) {
                        cells.setText(row, sent);
                    }
                });
    }

    /** A guard that lets NULL and misfits pass. */
    public static Guard ofValues(Guard guard) {
        return (cells, row, conventions) -> {
            if (cells.states[row] == Vector.VALUE) {
                guard.check(cells, row, conventions);
            }
        };
    }

    /** Holds a part of a value to what a column of the type would take. Returns whether it is an ordinary value of that type. */
    public static boolean fits(Type type, String text, Vector cells, Conventions conventions) {
        Vector part = Parser.of(type, conventions).cell(text.getBytes(UTF_8));
        cells.rounded += part.rounded;
        return part.states[0] == Vector.VALUE;
    }

    /** Refuses the texts that fail the test. */
    public static Rule requiring(Predicate<String> test, String reason) {
        return (text, cells, conventions) -> {
            if (!test.test(text)) {
                throw new BadValue(reason);
            }
            return text;
        };
    }

    /** For a decimal column whose scale is negative, or above its digits, as {@link Type} cannot say. */
    public static Rule scale(int scale) {
        return (text, cells, conventions) -> {
            BigDecimal value = new BigDecimal(text.replaceAll("[^-+.\\deE]", ""));
            if (value.stripTrailingZeros().scale() <= scale || value.signum() == 0) {
                return text;
            }
            conventions.rounding(
                    scale < 0
                            ? "is not a multiple of " + BigInteger.TEN.pow(-scale)
                            : "has more than the column's " + scale + " decimal places",
                    cells);
            return value.setScale(scale, RoundingMode.HALF_UP).toPlainString();
        };
    }
}
