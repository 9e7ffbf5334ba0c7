@NullMarked
package xfer.files;

import org.jspecify.annotations.NullMarked;
