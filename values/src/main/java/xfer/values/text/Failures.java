package xfer.values.text;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;

/** The one place where other libraries' exceptions become a sentence. */
public final class Failures {
    private Failures() {}

    public static XferException of(Throwable failure) {
        if (failure instanceof XferException known) {
            return known;
        }
        boolean wrapper = failure instanceof ExecutionException
                || failure instanceof CompletionException
                || failure instanceof UncheckedIOException;
        if (wrapper && failure.getCause() != null) {
            return of(failure.getCause());
        }
        if (lacksNativeLibrary(failure)) {
            return XferException.failed(
                    "Cannot unpack and load a library in " + System.getProperty("java.io.tmpdir")
                            + ". Check that this folder has room, and allows execution.",
                    failure);
        }
        if (failure instanceof SQLException sql) {
            return lostConnection(sql)
                    ? new XferException(
                            XferException.Category.LOST_CONNECTION,
                            "Lost the connection to the database: " + reason(sql)
                                    + " Check the server, then run the command again.",
                            sql)
                    : XferException.failed("The database refused: " + reason(sql), sql);
        }
        if (failure instanceof IOException io) {
            return new XferException(XferException.Category.OUTAGE, "File error: " + reason(io), io);
        }
        if (failure instanceof OutOfMemoryError) {
            return XferException.failed(
                    "Out of memory. Lower -m: each reader needs four times the largest row.", failure);
        }
        return XferException.failed(
                "Unexpected " + failure + ". Run again with --verbose for the stack trace.", failure);
    }

    /** SQLite, snappy and zstd unpack theirs on first use. The threads that come later learn only that a class is unusable. */
    public static boolean lacksNativeLibrary(@Nullable Throwable failure) {
        return failure != null
                && (failure instanceof UnsatisfiedLinkError
                        || failure.getClass().getName().equals("org.sqlite.NativeLibraryNotFoundException")
                        || (failure instanceof LinkageError
                                && String.valueOf(failure.getMessage()).matches("(?s).*(xerial.snappy|zstd).*"))
                        || lacksNativeLibrary(failure.getCause()));
    }

    public static XferException unreadable(String file, Throwable cause) {
        return XferException.failed("Cannot read " + file + ": " + reason(cause), cause);
    }

    public static boolean lostConnection(SQLException failure) {
        String state = requireNonNullElse(failure.getSQLState(), "");
        // MariaDB gives a killed connection the state of a cancelled query, and a code of its own.
        return state.startsWith("08")
                || state.startsWith("57P")
                || (state.equals("70100") && failure.getErrorCode() == 1927);
    }

    /** Whether a failure, or one that led to it, is of this class. */
    public static boolean causedBy(@Nullable Throwable failure, Class<? extends Throwable> type) {
        return failure != null && (type.isInstance(failure) || causedBy(failure.getCause(), type));
    }

    /** Whether a database has refused a statement because a table or a column was dropped or altered. MySQL has only a code for the last. */
    public static boolean definitionChanged(@Nullable Throwable failure) {
        return failure instanceof SQLException sql
                ? requireNonNullElse(sql.getSQLState(), "").matches("42(P01|703|S02|S22)") || sql.getErrorCode() == 1412
                : failure != null && definitionChanged(failure.getCause());
    }

    /** What a driver or the operating system said, as one sentence on one line. */
    public static String reason(Throwable failure) {
        String text =
                requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
        if (failure instanceof NoSuchFileException) {
            text += " does not exist";
        } else if (failure instanceof AccessDeniedException) {
            text = "permission denied for " + text;
        } else if (failure instanceof FileAlreadyExistsException) {
            text += " is in the way";
        }
        text = text.replaceAll("(?s)\\n\\tat .*", "")
                .replaceAll("^(ERROR: |FATAL: |\\(conn=\\d+\\) )|\\n\\s*Position: \\d+|\\n+The last packet .*", "")
                .replaceAll("\\.?\\s*\\n\\s*", ". ")
                .strip();
        return text.endsWith(".") || text.endsWith("?") ? text : text + ".";
    }

    /** For a part of a file that is refused before it is read into memory. */
    public static IOException tooLarge(String what, int limit) {
        return new IOException(what + " would take more than " + (limit >> 20)
                + " MB of memory. If the file is sound, raise --max-record-size");
    }

    /** For a table that another run is making or marking. */
    public static XferException busy(String table, List<String> holders) {
        return XferException.failed("Another run is loading table " + table
                + holders.stream()
                        .findFirst()
                        .map(holder -> " (" + holder + ")")
                        .orElse("") + ". Wait for it to end.");
    }
}
