@NullMarked
package xfer.files.write;

import org.jspecify.annotations.NullMarked;
