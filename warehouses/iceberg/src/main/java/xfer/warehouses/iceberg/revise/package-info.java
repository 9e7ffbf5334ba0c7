/** Taking older rows out of a table, for an increment that replaces or removes them. */
@NullMarked
package xfer.warehouses.iceberg.revise;

import org.jspecify.annotations.NullMarked;
