package xfer.api.file;

/**
 * What the user says that files are, in the place of what their names say.
 *
 * @param format the name of a {@link FileFormat}
 * @param extension the one that such a file would have, with that of its codec if the user named one
 */
public record InputFormat(String format, String extension) {}
