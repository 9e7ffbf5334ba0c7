package xfer.values.process;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import xfer.values.text.Failures;

/** A number of resources that is not known in advance. */
public final class Closeables<T extends Closeable> implements Closeable {
    private final List<T> all = new ArrayList<>();

    public <R extends T> R add(R resource) {
        all.add(resource);
        return resource;
    }

    public List<T> all() {
        return all;
    }

    /** Closes them in reverse order, so that the lock which made a shared parent folder is closed last, and finds it empty. */
    @Override
    public void close() throws IOException {
        Exception failure = null;
        while (!all.isEmpty()) {
            try {
                all.remove(all.size() - 1).close();
            } catch (IOException | RuntimeException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw Failures.of(failure);
        }
    }
}
