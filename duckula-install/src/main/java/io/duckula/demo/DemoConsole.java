package io.duckula.demo;

import io.duckula.common.Installation;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.engine.SpecText;
import io.duckula.ops.console.ConsoleServices;
import io.duckula.ops.console.ConsoleSettings;
import io.duckula.ops.console.auth.FirstUser;
import io.duckula.ops.console.auth.UserStore;
import io.duckula.ops.console.server.ConsoleServer;
import io.duckula.scheduler.Fleet;
import java.util.List;
import java.util.Map;

/** A real console, whose scheduler runs the jobs. */
final class DemoConsole implements AutoCloseable {
    private final Installation installation;
    private final ConsoleServer server;
    private final String password = UserStore.generatePassword();

    DemoConsole(ZooKeeperSession session, Installation installation, Map<String, String> key) {
        this.installation = installation;
        server = ConsoleServer.start(
                session,
                installation,
                ConsoleSettings.resolve(key, installation).withPort(0).with("first.password", password));
    }

    /** Applies the specs, and starts these jobs. */
    void start(String yaml, List<SpecKey> jobs) {
        ConsoleServices services = server.services();
        services.engine().apply().run(List.of(new SpecText("demo", yaml)), false);
        jobs.forEach(new Fleet(services.specs(), installation)::start);
    }

    String invitation() {
        return "The console is at " + server.address() + " - log in as " + FirstUser.NAME + " with the password "
                + password;
    }

    @Override
    public void close() {
        server.close();
    }
}
