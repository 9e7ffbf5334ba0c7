@NullMarked
package xfer.engine.operations;

import org.jspecify.annotations.NullMarked;
