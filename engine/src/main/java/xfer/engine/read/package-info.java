@NullMarked
package xfer.engine.read;

import org.jspecify.annotations.NullMarked;
