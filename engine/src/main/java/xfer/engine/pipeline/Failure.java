package xfer.engine.pipeline;

import xfer.api.XferException;
import xfer.values.text.Secrets;

/** An {@link XferException} on its way to another process. */
public record Failure(XferException.Category category, XferException.Retry retry, String message, String trace) {
    public static Failure of(XferException failure) {
        return new Failure(
                failure.category(),
                failure.retry(),
                Secrets.redact(failure.getMessage()),
                Secrets.redact(failure.trace()));
    }

    public XferException exception() {
        return new XferException(category, message, new Exception("in another process: " + trace)).retrying(retry);
    }
}
