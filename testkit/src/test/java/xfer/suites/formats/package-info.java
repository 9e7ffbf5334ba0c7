/** File formats and text dialects, as xfer and other programs write them. */
package xfer.suites.formats;
