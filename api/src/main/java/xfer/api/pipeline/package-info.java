@NullMarked
package xfer.api.pipeline;

import org.jspecify.annotations.NullMarked;
