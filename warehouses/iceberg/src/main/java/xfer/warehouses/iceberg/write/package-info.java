/** New files for a table: how a source's columns fit it, its partitions, and the data files with their metrics. */
@NullMarked
package xfer.warehouses.iceberg.write;

import org.jspecify.annotations.NullMarked;
