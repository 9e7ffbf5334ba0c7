/** One run's snapshot: its commit, the stamp that it carries, and the removal of what was never committed. */
@NullMarked
package xfer.warehouses.iceberg.commit;

import org.jspecify.annotations.NullMarked;
