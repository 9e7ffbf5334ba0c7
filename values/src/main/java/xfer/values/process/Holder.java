package xfer.values.process;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names this process in a lock, and judges whether another lock's holder lives. */
public final class Holder {
    /** How often a holder shows that it lives. */
    public static final long BEAT_MILLIS = 1000;

    /** A holder that is silent for this long is dead. Should it wake after all, it must check its lock before it commits. */
    private static final long SILENCE_MILLIS = 20_000;

    private static final Pattern TOKEN = Pattern.compile("process (\\d+) .*\\n(.*)\\n.*");

    /** Reads something that changes with each beat. */
    @FunctionalInterface
    public interface Pulse<E extends Exception> {
        long read() throws E;
    }

    private Holder() {}

    /** For whoever finds the lock. */
    public static String name() throws IOException {

        return "process " + ProcessHandle.current().pid() + " of " + System.getProperty("user.name") + " on " + host()
                + ", since " + Instant.now().truncatedTo(ChronoUnit.SECONDS);
    }

    /** This machine's name. */
    public static String host() throws IOException {
        Path hostname = Path.of("/proc/sys/kernel/hostname"); // asking the resolver can take seconds
        return Files.isReadable(hostname)
                ? Files.readString(hostname).strip()
                : InetAddress.getLocalHost().getHostName();
    }

    /** Unique to one taking of one lock. Its first line is the name. */
    public static String token() throws IOException {
        return name() + "\n" + processes() + "\n" + UUID.randomUUID();
    }

    public static String nameIn(String token) {
        return token.lines().findFirst().orElse("another run");
    }

    /** Waits for a beat, or until the holder is surely dead. */
    public static <E extends Exception> boolean lives(String token, Pulse<E> pulse) throws E, IOException {
        long before = pulse.read();
        for (long waited = 0; waited < SILENCE_MILLIS && !diedHere(token); waited += BEAT_MILLIS / 4) {
            Threads.sleep(BEAT_MILLIS / 4);
            if (pulse.read() != before) {
                return true;
            }
        }
        return false;
    }

    public static boolean diedHere(String token) throws IOException {
        Matcher process = TOKEN.matcher(token);
        // A process that nobody has reaped yet still has an entry, but no program.
        return process.matches()
                && process.group(2).equals(processes())
                && !Files.exists(Path.of("/proc", process.group(1), "exe"));
    }

    /** Identifies this machine's process namespace, since a process id means nothing in another. */
    private static String processes() throws IOException {
        Path boot = Path.of("/proc/sys/kernel/random/boot_id");
        return Files.isReadable(boot)
                ? Files.readString(boot).strip() + " " + Files.readSymbolicLink(Path.of("/proc/self/ns/pid")) + " "
                        + System.getProperty("user.name")
                : UUID.randomUUID().toString();
    }
}
