package xfer.api.data;

import java.io.IOException;

/** Takes rows. The batch is reused once the call returns. */
@FunctionalInterface
public interface BatchConsumer {
    void accept(Batch batch) throws IOException;
}
