package io.duckula.e2e.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.duckula.common.Installation;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.e2e.Duckula;
import io.duckula.engine.SpecText;
import io.duckula.ops.console.ConsoleServices;
import io.duckula.ops.console.ConsoleSettings;
import io.duckula.ops.console.auth.FirstUser;
import io.duckula.ops.console.auth.Role;
import io.duckula.ops.console.server.ConsoleServer;
import io.duckula.plugin.InvalidInputException;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.ZookeeperServer;
import io.duckula.sandbox.testing.SharedServers;
import io.duckula.scheduler.Fleet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A console in this JVM, with the distribution's plugins, under a ZooKeeper root of its own. */
public final class ConsoleRig implements AutoCloseable {
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("duckula.patience", 120));
    public static final String PASSWORD = "correct horse 电池";

    private static final List<String> ALERTS = new CopyOnWriteArrayList<>();
    private static ConsoleRig shared;

    final ZooKeeperSession session;
    final Installation installation;
    final ConsoleServer server;

    public ConsoleRig(Path data, ZookeeperServer zooKeeper, Map<String, String> variables) {
        session = ZooKeeperSession.open(ZooKeeperSettings.of(zooKeeper.address(), SharedServers.uniqueName("console")));
        installation = new Installation(Duckula.HOME, data);
        server = ConsoleServer.start(
                session,
                installation,
                ConsoleSettings.resolve(variables, installation).withPort(0));
    }

    /** The console that a JVM's tests share, without any spec that an earlier test left. */
    public static synchronized ConsoleRig emptied() {
        if (shared == null) {
            try {
                Path data = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "console");
                shared = new ConsoleRig(
                        data,
                        SharedServers.zookeeper(),
                        Map.of(
                                "DUCKULA_CONSOLE_PROXY", "true",
                                "DUCKULA_CONSOLE_UPLOAD_MEGABYTES", "1",
                                "DUCKULA_CONSOLE_LAG_SECONDS", "5",
                                "DUCKULA_CONSOLE_WEBHOOK_AFTER_SECONDS", "0",
                                "DUCKULA_CONSOLE_WEBHOOK_URL", listenForAlerts()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close, "close the shared console"));
        }
        shared.empty();
        return shared;
    }

    private static String listenForAlerts() throws IOException {
        HttpServer listener = HttpServer.create(new InetSocketAddress(Ports.HOST, 0), 0);
        listener.createContext("/", exchange -> {
            JsonNode alert = new ObjectMapper().readTree(exchange.getRequestBody());
            ALERTS.add(Stream.of("id", "event", "status")
                    .map(name -> alert.get(name).asText())
                    .collect(Collectors.joining(" ")));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        listener.start();
        return "http://" + Ports.HOST + ":" + listener.getAddress().getPort() + "/";
    }

    /** Waits until this, such as {@code orders lag firing}, is the webhook's last word on that job and trouble. */
    public static void awaitAlert(String alert) {
        String subject = alert.substring(0, alert.lastIndexOf(' ') + 1);
        await().atMost(PATIENCE).until(() -> lastAlert(subject), alert::equals);
    }

    private static String lastAlert(String subject) {
        return ALERTS.stream().filter(alert -> alert.startsWith(subject)).reduce("", (older, newer) -> newer);
    }

    /** Stops every job, and deletes every spec. Jobs outlive their console, so a test that starts any ends with this. */
    public void empty() {
        List<SpecKey> keys = services().specs().snapshot().documents().keySet().stream()
                .sorted(Comparator.reverseOrder())
                .toList();
        Fleet fleet = services().fleet();
        keys.stream().filter(key -> key.kind().isJob()).forEach(fleet::stop);
        // Deleting is refused for as long as a job's process is there.
        keys.forEach(key -> await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .ignoreException(InvalidInputException.class)
                .untilAsserted(() -> services().engine().delete(key)));
    }

    public URI address() {
        return server.address();
    }

    /** For setting the scene, and for seeing what a page did. */
    public ConsoleServices services() {
        return server.services();
    }

    public void apply(String yaml) {
        services().engine().apply().run(List.of(new SpecText("test", yaml)), false);
    }

    /** The command line of the same installation. The caller closes it. */
    public Duckula commandLine(Path folder) {
        return new Duckula(folder)
                .env("DUCKULA_DATA", installation.data().toString())
                .env("zk", session.settings().address())
                .env("rootpath", session.settings().root());
    }

    public Client anonymous() {
        return new Client(server.address());
    }

    /** A program with a new token of the first user. */
    public Client program(Role role) {
        return bearing(services()
                .tokens()
                .create(SharedServers.uniqueName("token"), FirstUser.NAME, role, null)
                .secret());
    }

    Client bearing(String secret) {
        return anonymous().with("Authorization", "Bearer " + secret);
    }

    /** The browser of a new user, who has logged in with {@link #PASSWORD}. */
    Client browser(String name, Role role) {
        services().users().create(name, role, PASSWORD);
        Client browser = anonymous();
        assertThat(browser.logIn(name, PASSWORD).header("Location")).isEqualTo("/");
        return browser;
    }

    @Override
    public void close() {
        try (session) {
            server.close();
        }
    }
}
