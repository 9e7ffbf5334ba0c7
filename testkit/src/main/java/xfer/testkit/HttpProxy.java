package xfer.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URLDecoder;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;

/** Passes HTTP calls on to a server on loopback, one at a time on each connection, and lets a rule decide what becomes of each. */
public final class HttpProxy implements AutoCloseable {
    private static final Pattern LENGTH = Pattern.compile("(?im)^content-length: *(\\d+)");

    private static final String CONTINUE = "HTTP/1.1 100";

    /** A call, by its request line and its headers. */
    public record Call(String head) {
        /** Whether its method and its path, decoded, match. */
        public boolean is(String pattern) {
            return URLDecoder.decode(head.substring(0, head.indexOf(" HTTP/")), UTF_8)
                    .matches(pattern);
        }

        public Optional<String> header(String name) {
            return Pattern.compile("(?im)^" + name + ": *(.*)")
                    .matcher(head)
                    .results()
                    .map(found -> found.group(1))
                    .findFirst();
        }
    }

    /** What becomes of a call. */
    public sealed interface Fate {
        Fate PASS = new Pass();
        Fate CUT = new Break(Stage.BEFORE_THE_SERVER);
        Fate LOSE_REPLY = new Break(Stage.BEFORE_THE_REPLY);
        Fate CUT_REPLY = new Break(Stage.WITHIN_THE_REPLY);
        Fate SLOW_DOWN = refusal(503, "SlowDown", "Please reduce your request rate.");

        static Fate refusal(int status, String code, String message) {
            return new Reply(status, "<Error><Code>" + code + "</Code><Message>" + message + "</Message></Error>");
        }
    }

    /** It reaches the server, and its reply the client. */
    public record Pass() implements Fate {}

    /** The proxy answers it itself. */
    public record Reply(int status, String xml) implements Fate {}

    /** Its connection ends. */
    public record Break(Stage stage) implements Fate {}

    /** When a connection ends. */
    public enum Stage {
        BEFORE_THE_SERVER,
        BEFORE_THE_REPLY,
        WITHIN_THE_REPLY
    }

    /** It runs on the call's own thread, and so may hold the call up. */
    @FunctionalInterface
    public interface Rule {
        Fate judge(Call call) throws Exception;
    }

    private final ServerSocket listener = new ServerSocket(0, 500, InetAddress.getLoopbackAddress());
    private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
    private final int serverPort;
    private volatile Rule rule = call -> Fate.PASS;

    public HttpProxy(int serverPort) throws IOException {
        this.serverPort = serverPort;
        Proxy.start(() -> {
            while (true) {
                Socket client = listener.accept();
                sockets.add(client);
                Proxy.start(() -> serve(client));
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    public void follow(Rule next) {
        rule = next;
    }

    /** All that came so far. */
    public List<Call> calls() {
        return List.copyOf(calls);
    }

    private boolean serve(Socket client) throws Exception {
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            InputStream in = new BufferedInputStream(client.getInputStream());
            InputStream replies = new BufferedInputStream(server.getInputStream());
            while (true) {
                Call call = new Call(until(in, "\r\n\r\n"));
                if (call.header("Expect").isPresent()) {
                    client.getOutputStream().write((CONTINUE + " Continue\r\n\r\n").getBytes(ISO_8859_1));
                }
                byte[] body = body(in, call.head());
                calls.add(call);
                Fate fate = rule.judge(call);
                if (fate.equals(Fate.CUT)) {
                    return false;
                }
                if (fate instanceof Reply own) {
                    client.getOutputStream()
                            .write(("HTTP/1.1 " + own.status() + " X\r\nContent-Length: "
                                            + own.xml().length() + "\r\n\r\n" + (call.is("HEAD .*") ? "" : own.xml()))
                                    .getBytes(ISO_8859_1));
                    continue;
                }
                server.getOutputStream().write(call.head().getBytes(ISO_8859_1));
                server.getOutputStream().write(body);
                String head = until(replies, "\r\n\r\n");
                head = head.startsWith(CONTINUE) ? until(replies, "\r\n\r\n") : head;
                byte[] reply = call.is("HEAD .*") ? new byte[0] : body(replies, head);
                if (!fate.equals(Fate.LOSE_REPLY)) {
                    client.getOutputStream().write(head.getBytes(ISO_8859_1));
                    client.getOutputStream().write(reply, 0, fate instanceof Pass ? reply.length : reply.length / 2);
                }
                if (!(fate instanceof Pass) || head.toLowerCase(Locale.ROOT).contains("connection: close")) {
                    return false;
                }
            }
        }
    }

    private static String until(InputStream in, String end) throws IOException {
        StringBuilder text = new StringBuilder();
        while (text.indexOf(end, Math.max(0, text.length() - end.length())) < 0) {
            int next = in.read();
            if (next < 0) {
                throw new EOFException();
            }
            text.append((char) next);
        }
        return text.toString();
    }

    /** As it travels, in chunks or not. */
    private static byte[] body(InputStream in, String head) throws IOException {
        if (!head.toLowerCase(Locale.ROOT).contains("transfer-encoding: chunked")) {
            byte[] body = new byte
                    [LENGTH.matcher(head)
                            .results()
                            .mapToInt(found -> Integer.parseInt(found.group(1)))
                            .findFirst()
                            .orElse(0)];
            new DataInputStream(in).readFully(body);
            return body;
        }
        ByteArrayOutputStream chunks = new ByteArrayOutputStream();
        for (int size = -1; size != 0; ) {
            String line = until(in, "\r\n");
            size = Integer.parseInt(line.strip(), 16);
            chunks.write(line.getBytes(ISO_8859_1));
            chunks.write(in.readNBytes(size + 2));
        }
        return chunks.toByteArray();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
