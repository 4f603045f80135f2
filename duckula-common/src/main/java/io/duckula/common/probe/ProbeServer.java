package io.duckula.common.probe;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.duckula.common.DaemonThreads;
import io.duckula.common.MachineCodes;
import io.duckula.common.job.Contender;
import io.duckula.common.job.LocalStatus;
import io.duckula.plugin.FatalException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Answers {@code /live}, {@code /ready} and {@code /metrics}. It only reads, and shows no row, error or secret. */
final class ProbeServer implements AutoCloseable {
    private static final String PLAIN = "text/plain; charset=utf-8";

    /** Enough that a scrape which waits for ZooKeeper does not hold up the probes. */
    private static final int THREADS = 8;

    private final HttpServer server;
    private final ExecutorService threads;
    private final WatchedJob job;
    private final String url;

    /** Starts to listen, or throws {@link FatalException}. */
    ProbeServer(ProbeAddress address, WatchedJob job) {
        this.job = job;
        // By default a client that never finishes its request keeps a thread for ever.
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
        try {
            InetAddress host = InetAddress.getByName(address.host());
            server = HttpServer.create(new InetSocketAddress(host, address.port()), 0);
            url = "http://" + (host.isAnyLocalAddress() ? Contender.hostName() : address.host()) + ":"
                    + server.getAddress().getPort();
        } catch (IOException e) {
            throw new FatalException(
                    MachineCodes.PORT,
                    "Cannot serve probes and metrics on " + address + ": " + e.getMessage() + ".",
                    "Set " + ProbeAddress.VARIABLE
                            + " to an address of this machine and a free port, or port 0 for any; or set it to off.",
                    e);
        }
        threads = Executors.newFixedThreadPool(THREADS, DaemonThreads.named("probes"));
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
    }

    String url() {
        return url;
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String method = exchange.getRequestMethod();
            if (!method.equals("GET") && !method.equals("HEAD")) {
                exchange.getResponseHeaders().set("Allow", "GET, HEAD");
                send(exchange, HTTP_BAD_METHOD, PLAIN, "Use GET.\n");
                return;
            }
            LocalStatus status = job.status();
            String phase = status.phase().label() + "\n";
            switch (exchange.getRequestURI().getPath()) {
                case "/live" -> send(exchange, HTTP_OK, PLAIN, phase);
                case "/ready" -> send(exchange, status.phase().isReady() ? HTTP_OK : HTTP_UNAVAILABLE, PLAIN, phase);
                case "/metrics" ->
                    send(
                            exchange,
                            HTTP_OK,
                            MetricFamilies.CONTENT_TYPE,
                            PrometheusText.of(job.kind(), job.id(), status, job.deadLetters(), job.warnings()));
                default -> send(exchange, HTTP_NOT_FOUND, PLAIN, "Try /live, /ready or /metrics.\n");
            }
        }
    }

    private static void send(HttpExchange exchange, int status, String type, String text) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", type);
        if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.sendResponseHeaders(status, -1);
            return;
        }
        byte[] body = text.getBytes(UTF_8);
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
