package xfer.api;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/** A failure that the user can act on. Its message is one or two sentences: the cause and the fix. */
public final class XferException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What went wrong, which decides the exit status and whether trying again can help. */
    public enum Category {
        USAGE,
        FAILED,
        NO_SUCH_TABLE,
        /** A record of a load, which could have been set aside. */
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

    /** How the transfer is to start again. Nothing has been committed when a failure asks for that. */
    public enum Retry {
        NEVER,
        IN_A_NEW_SNAPSHOT,
        /** With the tables as they are now, since one has come, gone or changed. */
        WITH_NEW_DEFINITIONS,
        /** On threads, since tasks on a cluster cannot do the job. */
        LOCALLY,
        /** With a table's references to itself checked at the end, since the records may be out of order. */
        DEFERRING_REFERENCES,
        /** With those references checked record by record again, since only that shows which records to set aside. */
        CHECKING_REFERENCES,
        /** After asking the database which columns have arrays that a list cannot hold. */
        CHECKING_LISTS,
        /** Without the work that earlier runs left, which has turned out to be of no use. */
        AFRESH,
        /** In a process that has a cluster's file systems, since a table has turned out to be on one. */
        WITH_CLUSTER_FILES
    }

    private final Category category;
    private final Retry retry;

    public XferException(Category category, String message, @Nullable Throwable cause) {
        this(category, Retry.NEVER, message, cause);
    }

    private XferException(Category category, Retry retry, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.category = category;
        this.retry = retry;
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

    public static XferException damaged(String message) {
        return new XferException(Category.DAMAGED, message, null);
    }

    /** The same failure, as one of several tables' or files'. */
    public XferException about(String subject) {
        return new XferException(category, retry, subject + ": " + getMessage(), this);
    }

    public XferException retrying(Retry how) {
        return new XferException(category, how, getMessage(), this);
    }

    public String trace() {
        StringWriter trace = new StringWriter();
        printStackTrace(new PrintWriter(trace));
        return trace.toString().strip();
    }

    public Category category() {
        return category;
    }

    public Retry retry() {
        return retry;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
