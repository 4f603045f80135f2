package io.duckula.faults;

import io.duckula.sandbox.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Relays loopback connections to one server, and misbehaves as a network does. Safe from any thread. */
final class Proxy implements AutoCloseable {
    private final ServerSocket listener;
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
    private final AtomicInteger disturbances = new AtomicInteger();
    private volatile int serverPort;
    private volatile boolean refusing;
    private volatile boolean stallingNewOnes;

    Proxy() {
        try {
            listener = new ServerSocket(Ports.free(), 50, InetAddress.getByName(Ports.HOST));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(this::accept);
    }

    /** Until this is called, connections are refused. */
    void leadTo(int port) {
        serverPort = port;
    }

    String address() {
        return Ports.HOST + ":" + listener.getLocalPort();
    }

    /** Grows whenever bytes are held back, or a connection is broken or refused on purpose. */
    int disturbances() {
        return disturbances.get();
    }

    /** Holds back the bytes of the open connections. They arrive after {@link #mend}, even if their sender has died. */
    void stall(boolean newOnesToo) {
        stallingNewOnes = newOnesToo;
        connections.forEach(connection -> connection.hold(true, true));
    }

    /** The server goes on carrying out requests, and its clients hear nothing of it. */
    void holdAnswers() {
        connections.forEach(connection -> connection.hold(false, true));
    }

    /** Breaks every connection, losing what was held back, and refuses new ones. */
    void cut() {
        refusing = true;
        for (Connection connection : new ArrayList<>(connections)) {
            disturbances.incrementAndGet();
            connection.close();
        }
    }

    /** Leaves the open connections alone, as a server does that has reached its limit. */
    void refuseNewOnes() {
        refusing = true;
    }

    int connections() {
        return connections.size();
    }

    void mend() {
        refusing = false;
        stallingNewOnes = false;
        connections.forEach(connection -> connection.hold(false, false));
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                new Connection(listener.accept()).open();
            } catch (IOException closed) {
                return;
            }
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private final class Connection {
        private final Socket client;
        private final Socket server = new Socket();
        private final AtomicInteger openDirections = new AtomicInteger(2);
        private boolean holdsRequests;
        private boolean holdsAnswers;

        Connection(Socket client) {
            this.client = client;
        }

        void open() {
            synchronized (this) {
                connections.add(this);
                hold(stallingNewOnes, stallingNewOnes);
            }
            if (refusing || serverPort == 0) {
                disturbances.incrementAndGet();
                close();
                return;
            }
            try {
                server.connect(new InetSocketAddress(Ports.HOST, serverPort));
                server.setTcpNoDelay(true);
                client.setTcpNoDelay(true);
                inBackground(() -> relay(client, server));
                inBackground(() -> relay(server, client));
            } catch (IOException serverIsDown) {
                close();
            }
        }

        synchronized void hold(boolean requests, boolean answers) {
            holdsRequests = requests;
            holdsAnswers = answers;
            notifyAll();
        }

        /** One direction ends without the other, so that what a dead client had sent still arrives. */
        private void relay(Socket from, Socket to) {
            byte[] buffer = new byte[1 << 16];
            try {
                for (int count = read(from, buffer); count >= 0; count = read(from, buffer)) {
                    to.getOutputStream().write(buffer, 0, count);
                }
                to.shutdownOutput();
                if (openDirections.decrementAndGet() == 0) {
                    close();
                }
            } catch (IOException | InterruptedException receiverIsGone) {
                if (openDirections.decrementAndGet() == 0) {
                    close();
                }
            }
        }

        private int read(Socket from, byte[] buffer) throws InterruptedException {
            int count;
            try {
                count = from.getInputStream().read(buffer);
            } catch (IOException senderIsGone) {
                count = -1;
            }
            synchronized (this) {
                while (from == client ? holdsRequests : holdsAnswers) {
                    disturbances.incrementAndGet();
                    wait();
                }
            }
            return count;
        }

        void close() {
            connections.remove(this);
            try {
                for (Socket socket : List.of(client, server)) {
                    socket.close();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            hold(false, false);
        }
    }
}
