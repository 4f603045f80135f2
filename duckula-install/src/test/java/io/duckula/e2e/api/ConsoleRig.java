package io.duckula.e2e.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.Installation;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.e2e.Duckula;
import io.duckula.ops.console.ConsoleServices;
import io.duckula.ops.console.ConsoleSettings;
import io.duckula.ops.console.auth.FirstUser;
import io.duckula.ops.console.auth.Role;
import io.duckula.ops.console.server.ConsoleServer;
import io.duckula.sandbox.ZookeeperServer;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** A console in this JVM, with the distribution's plugins, under a ZooKeeper root of its own. */
final class ConsoleRig implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(2);
    static final String PASSWORD = "correct horse 电池";

    final ZooKeeperSession session;
    final Installation installation;
    final ConsoleServer server;

    ConsoleRig(Path data, ZookeeperServer zooKeeper, Map<String, String> variables) {
        session = ZooKeeperSession.open(ZooKeeperSettings.of(zooKeeper.address(), SharedServers.uniqueName("console")));
        installation = new Installation(Duckula.HOME, data);
        server = ConsoleServer.start(
                session,
                installation,
                ConsoleSettings.resolve(variables, installation).withPort(0));
    }

    ConsoleServices services() {
        return server.services();
    }

    Client anonymous() {
        return new Client(server.address());
    }

    /** A program with a new token of the first user. */
    Client program(Role role) {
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
