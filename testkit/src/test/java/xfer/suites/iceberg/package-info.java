/** Iceberg tables: written, merged into, committed and read, with Spark as the other program. */
package xfer.suites.iceberg;
