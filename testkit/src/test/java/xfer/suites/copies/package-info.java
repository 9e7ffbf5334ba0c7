/** Copies from one database to another. */
package xfer.suites.copies;
