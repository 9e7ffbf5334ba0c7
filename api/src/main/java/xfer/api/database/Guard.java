package xfer.api.database;

import xfer.api.data.BadValue;
import xfer.api.data.Conventions;
import xfer.api.data.Vector;

/** Stops a value that its column's type allows, but that the server would round, cut or take for another. It sees NULLs too. Safe on any thread. */
@FunctionalInterface
public interface Guard {
    Guard NONE = (cells, row, conventions) -> {};

    /** Throws a {@link BadValue}, or leaves in the cell what is to be sent. */
    void check(Vector cells, int row, Conventions conventions);

    static Guard refusingNull(String reason) {
        return (cells, row, conventions) -> {
            if (cells.states[row] == Vector.NULL) {
                throw new BadValue(reason);
            }
        };
    }

    default Guard and(Guard other) {
        return equals(NONE)
                ? other
                : (cells, row, conventions) -> {
                    check(cells, row, conventions);
                    other.check(cells, row, conventions);
                };
    }
}
