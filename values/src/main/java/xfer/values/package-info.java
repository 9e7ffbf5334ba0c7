@NullMarked
package xfer.values;

import org.jspecify.annotations.NullMarked;
