package xfer.bench;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import xfer.testkit.Proxy;

/** A way to a server on loopback that is as slow to answer as a distant one, but carries as much. */
final class Distance implements Closeable {
    private static final int PACKET = 128 << 10;
    /** So many packets may be on their way, as in a connection's window. */
    private static final int WINDOW = 1024;

    /** One with no bytes ends the connection. */
    private record Packet(byte[] bytes, long due) {}

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final long oneWayNanos;

    Distance(int serverPort, int roundTripMillis) throws IOException {
        this.oneWayNanos = TimeUnit.MILLISECONDS.toNanos(roundTripMillis) / 2;
        Proxy.start(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
                carry(client, server);
                carry(server, client);
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    private void carry(Socket from, Socket to) throws IOException {
        to.setTcpNoDelay(true);
        BlockingQueue<Packet> line = new ArrayBlockingQueue<>(WINDOW);
        Proxy.start(() -> {
            byte[] buffer = new byte[PACKET];
            try {
                for (int count = from.getInputStream().read(buffer);
                        count > 0;
                        count = from.getInputStream().read(buffer)) {
                    line.put(new Packet(Arrays.copyOf(buffer, count), System.nanoTime() + oneWayNanos));
                }
            } finally {
                line.put(new Packet(new byte[0], 0));
            }
            return true;
        });
        Proxy.start(() -> {
            try (to) {
                for (Packet packet = line.take(); packet.bytes().length > 0; packet = line.take()) {
                    LockSupport.parkNanos(packet.due() - System.nanoTime());
                    to.getOutputStream().write(packet.bytes());
                }
            }
            return true;
        });
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
