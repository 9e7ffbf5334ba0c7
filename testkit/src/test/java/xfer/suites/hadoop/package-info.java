/** HDFS, YARN and Kerberos. */
package xfer.suites.hadoop;
