@NullMarked
package xfer.api;

import org.jspecify.annotations.NullMarked;
