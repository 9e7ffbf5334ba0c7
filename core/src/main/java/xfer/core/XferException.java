package xfer.core;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** A failure that the user can act on. Its message is one or two sentences: the cause and the fix. */
public final class XferException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What went wrong, which decides the exit status and whether trying again can help. */
    public enum Category {
        USAGE,
        FAILED,
        NO_SUCH_TABLE,
        /** A record of an export, which could have been set aside. */
        BAD_RECORD,
        /** A folder is not as its manifest says, or changed while it was read. */
        DAMAGED,
        /** Nothing is wrong, but the run could not move forward yet. */
        TRY_LATER,
        /** A server could not be reached or a file system failed, so another attempt may succeed. */
        OUTAGE,
        /** A connection that had worked was cut, or stalled. */
        LOST_CONNECTION,
        /** The source changed shape under the snapshot, so a fresh start can succeed. */
        RESTART,
        /** A commit may or may not have happened, which forbids both a clean-up and a blind retry. */
        OUTCOME_UNKNOWN
    }

    private final Category category;

    public XferException(Category category, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.category = category;
    }

    public static XferException usage(String message) {
        return new XferException(Category.USAGE, message, null);
    }

    public static XferException failed(String message) {
        return new XferException(Category.FAILED, message, null);
    }

    public static XferException failed(String message, Throwable cause) {
        return new XferException(Category.FAILED, message, cause);
    }

    /** The one place where other libraries' exceptions become a sentence. */
    public static XferException from(Throwable failure) {
        if (failure instanceof XferException known) {
            return known;
        }
        boolean wrapper = failure instanceof ExecutionException
                || failure instanceof CompletionException
                || failure instanceof UncheckedIOException;
        if (wrapper && failure.getCause() != null) {
            return from(failure.getCause());
        }
        if (failure instanceof SQLException sql) {
            return new XferException(
                    lostConnection(sql) ? Category.LOST_CONNECTION : Category.FAILED,
                    lostConnection(sql)
                            ? "Lost the connection to the database: " + reason(sql)
                                    + " Check the server, then run the command again."
                            : "The database refused: " + reason(sql),
                    sql);
        }
        if (failure instanceof IOException io) {
            return new XferException(Category.OUTAGE, "File error: " + reason(io), io);
        }
        if (failure instanceof OutOfMemoryError) {
            return failed("Out of memory. Lower -m: each reader needs four times the largest row.", failure);
        }
        return failed("Unexpected " + failure + ". Run again with --verbose for the stack trace.", failure);
    }

    public static boolean lostConnection(SQLException failure) {
        String state = requireNonNullElse(failure.getSQLState(), "");
        // MariaDB gives a killed connection the state of a cancelled query, and a code of its own.
        return state.startsWith("08")
                || state.startsWith("57P")
                || (state.equals("70100") && failure.getErrorCode() == 1927);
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

    /** The same failure, as one of several tables' or files'. */
    public XferException about(String subject) {
        return new XferException(category, subject + ": " + getMessage(), this);
    }

    public String trace() {
        StringWriter trace = new StringWriter();
        printStackTrace(new PrintWriter(trace));
        return trace.toString().strip();
    }

    public Category category() {
        return category;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
