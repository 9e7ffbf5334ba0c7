/** The architecture, the manual and the packages that users install. */
package xfer.suites.project;
