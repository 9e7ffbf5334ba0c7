/** Transfers that go on where an earlier run ended. */
package xfer.suites.resuming;
