@NullMarked
package xfer.files.commit;

import org.jspecify.annotations.NullMarked;
