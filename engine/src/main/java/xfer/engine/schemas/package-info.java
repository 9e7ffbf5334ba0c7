@NullMarked
package xfer.engine.schemas;

import org.jspecify.annotations.NullMarked;
