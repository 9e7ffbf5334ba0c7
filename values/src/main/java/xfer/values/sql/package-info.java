@NullMarked
package xfer.values.sql;

import org.jspecify.annotations.NullMarked;
