/** Folders in object stores. */
package xfer.suites.stores;
