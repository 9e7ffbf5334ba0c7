package xfer.databases.jdbc;

import xfer.api.data.Bytes;
import xfer.api.data.Vector;

/** Turns rows into the bytes of a bulk protocol. */
@FunctionalInterface
public interface RowEncoder {
    void append(Vector[] vectors, int row, Bytes out);
}
