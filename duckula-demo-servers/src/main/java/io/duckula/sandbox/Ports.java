package io.duckula.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Chooses loopback ports. */
public final class Ports {
    /** The only address on which a sandbox server listens. */
    public static final String HOST = "127.0.0.1";

    // Below the ephemeral ranges of Linux and macOS, so that no outgoing connection takes the port of a server that is
    // starting or awaits its restart.
    private static final int FIRST = 10_000;
    private static final int END = 32_000;
    private static final int ATTEMPTS = 100;

    private static final Set<Integer> GIVEN = ConcurrentHashMap.newKeySet();

    private Ports() {}

    /** A port on which nothing listens now, and which this JVM has not given out before. */
    public static int free() {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(FIRST, END);
            if (GIVEN.add(port) && canBind(port)) {
                return port;
            }
        }
        throw new SandboxException("Found no free port on " + HOST + ".", "Check that the loopback interface is up.");
    }

    private static boolean canBind(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }

    /** Sends a readiness probe, and returns the answer up to its end or to {@code maxBytes}. */
    static String ask(int port, String request, int maxBytes) throws IOException {
        try (Socket socket = connect(port)) {
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new String(socket.getInputStream().readNBytes(maxBytes), UTF_8);
        }
    }

    /** A connection for a readiness probe, whose reads give up after a second. */
    static Socket connect(int port) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(1_000);
        return socket;
    }
}
