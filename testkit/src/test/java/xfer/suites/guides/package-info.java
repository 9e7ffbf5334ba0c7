/** The guides of the manual, followed to the letter. */
package xfer.suites.guides;
