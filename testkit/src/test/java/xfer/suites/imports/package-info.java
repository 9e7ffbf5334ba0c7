/** Imports: values, splits and snapshots. */
package xfer.suites.imports;
