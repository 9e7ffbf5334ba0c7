/** Pipes in the place of files. */
@NullMarked
package xfer.files.pipe;

import org.jspecify.annotations.NullMarked;
