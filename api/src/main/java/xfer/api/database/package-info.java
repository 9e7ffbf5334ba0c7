@NullMarked
package xfer.api.database;

import org.jspecify.annotations.NullMarked;
