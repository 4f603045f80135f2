package io.duckula.demo;

import io.duckula.common.Installation;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.ops.SpecText;
import io.duckula.ops.console.ConsoleServices;
import io.duckula.ops.console.ConsoleSettings;
import io.duckula.ops.console.auth.FirstUser;
import io.duckula.ops.console.auth.Users;
import io.duckula.ops.console.server.ConsoleServer;
import io.duckula.ops.launch.local.LocalLauncher;
import io.duckula.ops.schedule.Fleet;
import io.duckula.plugin.FatalException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real console, whose scheduler runs the jobs. Its files are in a folder of their own, and closing leaves nothing. */
final class DemoConsole implements AutoCloseable {
    private final Installation installation;
    private final ConsoleServer server;
    private final String password = Users.generatePassword();
    private final Thread onSuddenEnd = new Thread(this::killJobs, "demo clean-up");

    DemoConsole(ZooKeeperSession session, Installation user) {
        try {
            Path parent = Files.createDirectories(user.data().resolve("tmp"));
            installation = new Installation(user.home(), Files.createTempDirectory(parent, "demo"));
        } catch (IOException e) {
            throw new FatalException(
                    "Cannot make a folder in " + user.data() + " (" + e + ").", "Make DUCKULA_DATA writable.", e);
        }
        server = ConsoleServer.start(
                session,
                installation,
                ConsoleSettings.resolve(Map.of(), installation).withPort(0).with("first.password", password));
        Runtime.getRuntime().addShutdownHook(onSuddenEnd);
    }

    /** Applies the specs, and starts these jobs. */
    void start(String yaml, List<SpecKey> jobs) {
        ConsoleServices services = server.services();
        services.apply().run(List.of(new SpecText("demo", yaml)), false);
        jobs.forEach(new Fleet(services.specs(), installation)::start);
    }

    String invitation() {
        return "The console is at " + server.address() + " - log in as " + FirstUser.NAME + " with the password "
                + password;
    }

    private void killJobs() {
        LocalLauncher.killAll(installation);
    }

    @Override
    public void close() {
        server.close();
        killJobs();
        try (Stream<Path> files = Files.walk(installation.data())) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new FatalException(
                    "Cannot remove " + installation.data() + " (" + e + ").", "Delete it yourself.", e);
        }
    }
}
