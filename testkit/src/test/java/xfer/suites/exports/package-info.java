/** Exports: modes, keys and rights. */
package xfer.suites.exports;
