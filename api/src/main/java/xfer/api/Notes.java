package xfer.api;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a run tells its user. */
public final class Notes {
    private final Consumer<String> announcer;
    private final Set<String> notes = Collections.synchronizedSet(new LinkedHashSet<>());
    private volatile @Nullable String aftermath;

    Notes(Consumer<String> announcer) {
        this.announcer = announcer;
    }

    /** Shows the line at once. */
    public void announce(String line) {
        announcer.accept(line);
    }

    /** Keeps a note, which is shown when the run has succeeded. */
    public void add(String sentence) {
        notes.add(sentence);
    }

    /** Says what a failure leaves behind, and is shown with it. */
    public void leaves(String sentence) {
        aftermath = sentence;
    }

    /** Returns the notes and forgets them, for a run that has no end to wait for. */
    public List<String> take() {
        List<String> taken = all();
        taken.forEach(notes::remove);
        return taken;
    }

    public List<String> all() {
        return List.copyOf(notes);
    }

    public Optional<String> aftermath() {
        return Optional.ofNullable(aftermath);
    }
}
