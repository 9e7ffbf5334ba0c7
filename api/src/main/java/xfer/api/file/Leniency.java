package xfer.api.file;

/** What may be done with a value or a record that does not quite fit. */
public enum Leniency {
    /** A value with too many digits is rounded. */
    ROUND,
    /** A value that does not fit its column's type is passed on as text. */
    KEEP_MISFITS,
    /** A record with no values is taken for a spreadsheet's empty row, since the table would refuse it. */
    SKIP_BLANK_RECORDS
}
