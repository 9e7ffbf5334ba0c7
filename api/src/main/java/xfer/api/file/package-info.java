@NullMarked
package xfer.api.file;

import org.jspecify.annotations.NullMarked;
