@NullMarked
package xfer.engine.verify;

import org.jspecify.annotations.NullMarked;
