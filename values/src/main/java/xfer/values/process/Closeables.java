package xfer.values.process;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import xfer.values.text.Failures;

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
    public void open(List<Callable<T>> openers) {
        int first = Math.min(1, openers.size());
        openAtOnce(openers.subList(0, first));
        openAtOnce(openers.subList(first, openers.size()));
    }

    private void openAtOnce(List<Callable<T>> openers) {
        Map<Integer, T> opened = new ConcurrentSkipListMap<>();
        try {
            Threads.all(
                    "xfer-open",
                    atOnce,
                    IntStream.range(0, openers.size())
                            .<Callable<Integer>>mapToObj(i -> () -> {
                                opened.put(i, openers.get(i).call());
                                return i;
                            })
                            .toList());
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
        List<Optional<Exception>> failures = new ArrayList<>(Threads.all(
                "xfer-close",
                atOnce,
                closing.subList(0, together).stream()
                        .<Callable<Optional<Exception>>>map(resource -> () -> failureOf(resource))
                        .toList()));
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
