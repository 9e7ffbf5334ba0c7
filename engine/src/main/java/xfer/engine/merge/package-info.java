@NullMarked
package xfer.engine.merge;

import org.jspecify.annotations.NullMarked;
