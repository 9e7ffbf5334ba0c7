package xfer.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** Passes connections on to a server on loopback, and breaks one of them when told to. */
public final class Proxy implements AutoCloseable {
    /** What happens to a connection. */
    public enum Fault {
        CUT,
        STALL
    }

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicLong left = new AtomicLong();
    private final AtomicLong carried = new AtomicLong();
    private final AtomicBoolean fired = new AtomicBoolean();
    private volatile Fault fault = Fault.CUT;

    public Proxy(int serverPort) throws IOException {
        start(() -> {
            while (true) {
                Socket client = listener.accept();
                try {
                    Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
                    sockets.addAll(List.of(client, server));
                    AtomicBoolean stalled = new AtomicBoolean();
                    start(() -> pump(client, server, stalled));
                    start(() -> pump(server, client, stalled));
                } catch (IOException serverIsDown) {
                    client.close();
                }
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** The bytes that have passed so far, in both directions. */
    public long carried() {
        return carried.get();
    }

    /** The flags that log in to the database through this proxy. */
    public List<String> login(TestDatabase db, String user) {
        return db.loginAs(user).stream()
                .map(word -> word.replace(":" + db.server().port() + "/", ":" + port() + "/"))
                .toList();
    }

    /** The connection that carries the byte after so many gets the fault. */
    public void arm(Fault next, long afterBytes) {
        fault = next;
        fired.set(false);
        left.set(afterBytes);
    }

    /** Returns whether the fault happened. Connections that are still stalled end. */
    public boolean disarm() throws IOException {
        left.set(0);
        for (Socket socket : List.copyOf(sockets)) {
            socket.close();
            sockets.remove(socket);
        }
        return fired.getAndSet(false);
    }

    /** A stalled connection stays open at both ends, and carries nothing. */
    private boolean pump(Socket from, Socket to, AtomicBoolean stalled) throws IOException {
        byte[] buffer = new byte[16 << 10];
        try {
            to.setTcpNoDelay(true);
            for (int count = from.getInputStream().read(buffer);
                    count >= 0 && !stalled.get();
                    count = from.getInputStream().read(buffer)) {
                long before = left.getAndAdd(-count);
                if (before > 0 && before <= count) {
                    fired.set(true);
                    stalled.set(fault == Fault.STALL);
                    break;
                }
                to.getOutputStream().write(buffer, 0, count);
                carried.addAndGet(count);
            }
        } finally {
            if (!stalled.get()) {
                from.close();
                to.close();
            }
        }
        return true;
    }

    public static void start(Callable<?> work) {
        Thread thread = new Thread(new FutureTask<>(work)); // which ends quietly when its socket is closed
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        disarm();
    }
}
