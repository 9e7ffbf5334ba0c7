/** The types, settings and catalogs of the bundled databases. */
package xfer.suites.databases;
