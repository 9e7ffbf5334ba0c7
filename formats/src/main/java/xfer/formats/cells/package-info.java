@NullMarked
package xfer.formats.cells;

import org.jspecify.annotations.NullMarked;
