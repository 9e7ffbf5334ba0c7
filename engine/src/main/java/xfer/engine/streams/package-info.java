/** One stream as a sink. */
@NullMarked
package xfer.engine.streams;

import org.jspecify.annotations.NullMarked;
