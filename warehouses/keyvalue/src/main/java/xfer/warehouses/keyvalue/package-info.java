@NullMarked
package xfer.warehouses.keyvalue;

import org.jspecify.annotations.NullMarked;
