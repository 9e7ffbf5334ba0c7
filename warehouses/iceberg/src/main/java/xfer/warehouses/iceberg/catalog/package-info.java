/** Finding tables: the flags, the catalogs, and the storage through which the library reaches its files. */
@NullMarked
package xfer.warehouses.iceberg.catalog;

import org.jspecify.annotations.NullMarked;
