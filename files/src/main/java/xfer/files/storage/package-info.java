@NullMarked
package xfer.files.storage;

import org.jspecify.annotations.NullMarked;
