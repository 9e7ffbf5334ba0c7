/** Hive, HBase and Accumulo. */
package xfer.suites.warehouses;
