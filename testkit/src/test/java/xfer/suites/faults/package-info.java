/** Runs during which a process, a network, a server or a disk fails, and the limits that protect a server. */
package xfer.suites.faults;
