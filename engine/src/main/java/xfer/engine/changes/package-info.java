@NullMarked
package xfer.engine.changes;

import org.jspecify.annotations.NullMarked;
