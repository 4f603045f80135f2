package io.duckula.ops.console.server;

import io.duckula.common.Installation;
import io.duckula.common.MachineCodes;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.ops.console.ConsoleServices;
import io.duckula.ops.console.ConsoleSettings;
import io.duckula.ops.console.guard.Guard;
import io.duckula.plugin.Code;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.ForwardedRequestCustomizer;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.LocalConnector;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The console and its REST API on an embedded Jetty. */
public final class ConsoleServer implements AutoCloseable {
    private static final Code FAILURE = Code.of("console-start");
    private static final Logger LOG = LoggerFactory.getLogger(ConsoleServer.class);
    private static final int MOST_THREADS = 64;
    private static final int FEWEST_THREADS = 4;
    private static final int MOST_FORM_FIELDS = 20_000;

    private final ConsoleServices services;
    private final Server jetty;
    private final URI address;

    private ConsoleServer(ConsoleServices services, Server jetty, URI address) {
        this.services = services;
        this.jetty = jetty;
        this.address = address;
    }

    /**
     * Starts the console, and returns once it answers. The session stays the caller's to close.
     *
     * @throws InvalidInputException if a setting is wrong
     * @throws FatalException if the port cannot be had
     */
    public static ConsoleServer start(ZooKeeperSession session, Installation installation, ConsoleSettings settings) {
        QueuedThreadPool threads = new QueuedThreadPool(MOST_THREADS, FEWEST_THREADS);
        threads.setName("console");
        Server jetty = new Server(threads);
        SslContextFactory.Server tls = ServerTls.configured(settings);
        ConsoleServices services = new ConsoleServices(session, installation, settings);
        ServerConnector connector = connector(jetty, tls, settings);
        try {
            listen(connector, settings, tls != null);
            jetty.addConnector(connector);
            jetty.setHandler(application(services));
            jetty.start();
            warmUp(jetty, settings.path());
            return new ConsoleServer(services, jetty, address(connector, tls != null, settings.path()));
        } catch (Exception e) {
            connector.close();
            stop(jetty, services);
            throw e instanceof DuckulaException explained
                    ? explained
                    : new FatalException(
                            FAILURE, "The console cannot start (" + e + ").", "DUCKULA_LOG=debug shows more.", e);
        }
    }

    /** Where a browser on this machine finds the console, with a slash at the end. */
    public URI address() {
        return address;
    }

    public ConsoleServices services() {
        return services;
    }

    @Override
    public void close() {
        stop(jetty, services);
    }

    /**
     * Tapestry builds most of itself for the first request, which takes seconds. So that one is ours: for the login page,
     * as any stranger could ask for it, through a connector that exists only in memory.
     */
    private static void warmUp(Server jetty, String prefix) throws Exception {
        LocalConnector inMemory = new LocalConnector(jetty);
        inMemory.start();
        try {
            inMemory.getResponse("GET " + prefix + "/login HTTP/1.0\r\n\r\n", 1, TimeUnit.MINUTES);
        } finally {
            inMemory.stop();
        }
    }

    private static void stop(Server jetty, ConsoleServices services) {
        try (services) {
            LifeCycle.stop(jetty);
        }
    }

    private static ServerConnector connector(
            Server jetty, SslContextFactory.@Nullable Server tls, ConsoleSettings settings) {
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        if (settings.isBehindProxy()) {
            http.addCustomizer(new ForwardedRequestCustomizer());
        }
        if (tls != null) {
            // Probes come by IP address, which the certificate does not name; checking the name is the client's job.
            http.addCustomizer(new SecureRequestCustomizer(false));
        }
        return new ServerConnector(
                jetty, 1, 1, AbstractConnectionFactory.getFactories(tls, new HttpConnectionFactory(http)));
    }

    /** Before the application starts, so that a port in use is reported at once and changes nothing. */
    private static void listen(ServerConnector connector, ConsoleSettings settings, boolean secure)
            throws UnknownHostException {
        connector.setHost(settings.host());
        connector.setPort(settings.port());
        try {
            connector.open();
        } catch (IOException e) {
            throw new FatalException(
                    MachineCodes.PORT,
                    "The console cannot listen on " + settings.host() + ":" + settings.port() + " ("
                            + Objects.requireNonNullElse(e.getCause(), e) + ").",
                    "End what uses the port, choose another with --port, or correct duckula.console.host.",
                    e);
        }
        if (!secure
                && !settings.isBehindProxy()
                && !InetAddress.getByName(settings.host()).isLoopbackAddress()) {
            LOG.warn(
                    "The console listens on {} without TLS, so passwords cross the network in the clear.",
                    settings.host());
        }
    }

    private static ServletContextHandler application(ConsoleServices services) {
        ServletContextHandler context = new ServletContextHandler(
                services.settings().path().isEmpty() ? "/" : services.settings().path(),
                ServletContextHandler.SESSIONS);
        context.setClassLoader(ConsoleServer.class.getClassLoader());
        context.setMaxFormContentSize(Guard.MAX_BODY_BYTES);
        context.setMaxFormKeys(MOST_FORM_FIELDS);
        context.setTempDirectory(
                services.installation().data().resolve("tmp").resolve("console").toFile());
        context.setTempDirectoryPersistent(true);
        ErrorHandler errors = new ErrorHandler();
        errors.setShowStacks(false);
        errors.setShowCauses(false);
        context.setErrorHandler(errors);
        context.addServletContainerInitializer(
                (unused, servletContext) -> ConsoleApplication.install(servletContext, services));
        return context;
    }

    private static URI address(ServerConnector connector, boolean secure, String prefix)
            throws UnknownHostException, URISyntaxException {
        String host =
                InetAddress.getByName(connector.getHost()).isAnyLocalAddress() ? "127.0.0.1" : connector.getHost();
        return new URI(secure ? "https" : "http", null, host, connector.getLocalPort(), prefix + "/", null, null);
    }
}
