package xfer.engine.pipeline;

/**
 * How fast a run may go, and how long it may stand still.
 *
 * @param perSecond 0 if there is no limit
 * @param stallSeconds 0 if it may wait for ever
 */
public record Limits(double perSecond, Unit unit, int stallSeconds) {
    public static final Limits NONE = new Limits(0, Unit.ROWS, 0);

    /** What the rate counts. */
    public enum Unit {
        ROWS,
        BYTES
    }

    /** The limits for one of so many processes that share the rate. */
    public Limits share(int processes) {
        return new Limits(perSecond / processes, unit, stallSeconds);
    }

    public boolean limited() {
        return perSecond > 0;
    }
}
