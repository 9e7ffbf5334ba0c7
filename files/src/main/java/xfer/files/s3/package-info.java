/** S3 and compatible stores, through AWS's SDK. */
@NullMarked
package xfer.files.s3;

import org.jspecify.annotations.NullMarked;
