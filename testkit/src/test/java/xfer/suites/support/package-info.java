/** The base classes of the suites, and their test data. */
package xfer.suites.support;
