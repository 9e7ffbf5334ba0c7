@NullMarked
package xfer.values.text;

import org.jspecify.annotations.NullMarked;
