@NullMarked
package xfer.engine.increments;

import org.jspecify.annotations.NullMarked;
