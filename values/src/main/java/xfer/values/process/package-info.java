@NullMarked
package xfer.values.process;

import org.jspecify.annotations.NullMarked;
