@NullMarked
package xfer.formats.blocks;

import org.jspecify.annotations.NullMarked;
