/** Incremental imports and saved jobs. */
package xfer.suites.increments;
