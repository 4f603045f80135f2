package io.duckula.common.job;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** A TCP relay to a server on this machine, which a test can cut and mend like a network link. */
final class Link implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new ArrayList<>();
    private final int serverPort;
    private boolean cut;

    Link(int serverPort) throws IOException {
        this.serverPort = serverPort;
        untilClosed(listener, () -> {
            while (true) {
                relay(listener.accept());
            }
        });
    }

    String address() {
        return listener.getInetAddress().getHostAddress() + ":" + listener.getLocalPort();
    }

    synchronized void cut() throws IOException {
        cut = true;
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    synchronized void mend() {
        cut = false;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }

    private synchronized void relay(Socket client) throws IOException {
        if (cut) {
            client.close();
            return;
        }
        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
        sockets.addAll(List.of(client, server));
        untilClosed(server, () -> client.getInputStream().transferTo(server.getOutputStream()));
        untilClosed(client, () -> server.getInputStream().transferTo(client.getOutputStream()));
    }

    /** Runs work on a thread of its own; a closed socket is how such work ends. */
    private static void untilClosed(Closeable closeAfterwards, Callable<?> work) {
        Thread thread = new Thread(
                new FutureTask<>(() -> {
                    try (closeAfterwards) {
                        return work.call();
                    }
                }),
                "link");
        thread.setDaemon(true);
        thread.start();
    }
}
