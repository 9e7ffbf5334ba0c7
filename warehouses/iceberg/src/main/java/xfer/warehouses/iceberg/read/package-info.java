/** The rows of a snapshot: its data files, without what was deleted from them. */
@NullMarked
package xfer.warehouses.iceberg.read;

import org.jspecify.annotations.NullMarked;
