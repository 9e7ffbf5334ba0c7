@NullMarked
package xfer.files.partitions;

import org.jspecify.annotations.NullMarked;
