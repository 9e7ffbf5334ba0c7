@NullMarked
package xfer.api.data;

import org.jspecify.annotations.NullMarked;
