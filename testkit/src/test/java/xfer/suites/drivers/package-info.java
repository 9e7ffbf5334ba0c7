/** Databases that xfer reaches through the user's JDBC driver, in a child JVM. */
package xfer.suites.drivers;
