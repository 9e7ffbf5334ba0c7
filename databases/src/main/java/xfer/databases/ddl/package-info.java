@NullMarked
package xfer.databases.ddl;

import org.jspecify.annotations.NullMarked;
