package xfer.values.process;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import xfer.values.text.Failures;
import xfer.values.text.Lists;

/** A number of resources that is not known in advance. */
public final class Closeables<T extends Closeable> implements Closeable {
    private final List<T> all = new ArrayList<>();
    private final int atOnce;

    public Closeables() {
        this(1);
    }

    /** For resources of which so many may be opened, or closed, at a time. */
    public Closeables(int atOnce) {
        this.atOnce = atOnce;
    }

    public <R extends T> R add(R resource) {
        all.add(resource);
        return resource;
    }

    /** Adds resources in this order. The first is opened by itself, since it may make what the others share. If one fails to open, those that did are still added. */
    public <I> void open(List<I> items, Threads.Mapper<I, T> opener) {
        int first = Math.min(1, items.size());
        openAtOnce(items.subList(0, first), opener);
        openAtOnce(items.subList(first, items.size()), opener);
    }

    private <I> void openAtOnce(List<I> items, Threads.Mapper<I, T> opener) {
        Map<Integer, T> opened = new ConcurrentSkipListMap<>();
        try {
            Threads.each(
                    "xfer-open", atOnce, Lists.indexes(items.size()), i -> opened.put(i, opener.apply(items.get(i))));
        } finally {
            all.addAll(opened.values());
        }
    }

    public List<T> all() {
        return all;
    }

    /** Closes the first one last, so that the lock which made a shared parent folder finds it empty. */
    @Override
    public void close() throws IOException {
        List<T> closing = new ArrayList<>(all);
        Collections.reverse(closing);
        all.clear();
        int together = atOnce == 1 ? 0 : Math.max(0, closing.size() - 1);
        List<Optional<Exception>> failures =
                new ArrayList<>(Threads.map("xfer-close", atOnce, closing.subList(0, together), Closeables::failureOf));
        closing.subList(together, closing.size()).forEach(resource -> failures.add(failureOf(resource)));
        Optional<Exception> last = failures.stream().flatMap(Optional::stream).reduce((earlier, later) -> later);
        if (last.isPresent()) {
            throw Failures.of(last.get());
        }
    }

    private static Optional<Exception> failureOf(Closeable resource) {
        try {
            resource.close();
            return Optional.empty();
        } catch (IOException | RuntimeException e) {
            return Optional.of(e);
        }
    }
}
