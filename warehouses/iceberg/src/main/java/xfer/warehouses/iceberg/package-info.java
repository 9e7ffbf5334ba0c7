/** Apache Iceberg's tables as sources and sinks. Iceberg's library keeps the metadata, and xfer's own Parquet path moves the rows. */
@NullMarked
package xfer.warehouses.iceberg;

import org.jspecify.annotations.NullMarked;
