@NullMarked
package xfer.files.read;

import org.jspecify.annotations.NullMarked;
