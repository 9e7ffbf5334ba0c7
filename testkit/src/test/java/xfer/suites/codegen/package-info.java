/** Generated record and DAO classes. */
package xfer.suites.codegen;
