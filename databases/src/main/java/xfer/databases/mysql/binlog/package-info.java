@NullMarked
package xfer.databases.mysql.binlog;

import org.jspecify.annotations.NullMarked;
