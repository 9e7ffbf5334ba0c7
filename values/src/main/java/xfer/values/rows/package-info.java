@NullMarked
package xfer.values.rows;

import org.jspecify.annotations.NullMarked;
