/** Iceberg's types and values in xfer's terms. */
@NullMarked
package xfer.warehouses.iceberg.types;

import org.jspecify.annotations.NullMarked;
