@NullMarked
package xfer.api.schema;

import org.jspecify.annotations.NullMarked;
