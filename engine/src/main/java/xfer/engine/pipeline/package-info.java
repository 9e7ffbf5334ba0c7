@NullMarked
package xfer.engine.pipeline;

import org.jspecify.annotations.NullMarked;
