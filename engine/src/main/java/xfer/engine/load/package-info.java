@NullMarked
package xfer.engine.load;

import org.jspecify.annotations.NullMarked;
