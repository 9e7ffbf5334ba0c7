/** The command line, and Sqoop's recorded behaviour. */
package xfer.suites.commands;
