/** Following a database's log. */
package xfer.suites.changes;
