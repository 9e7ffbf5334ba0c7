@NullMarked
package xfer.engine.splits;

import org.jspecify.annotations.NullMarked;
