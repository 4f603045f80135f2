package io.duckula.cli;

import io.duckula.common.Installation;
import io.duckula.common.job.StopSignals;
import io.duckula.common.text.TextFiles;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.ops.console.ConsoleSettings;
import io.duckula.ops.console.auth.FirstUser;
import io.duckula.ops.console.server.ConsoleServer;
import io.duckula.plugin.InvalidInputException;
import io.duckula.scheduler.launch.local.OwnZooKeeper;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "console", description = "Runs the web console, the REST API and the scheduler. Jobs outlive it.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ConsoleCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Mixin
    private ZooKeeperOption zooKeeper;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The port to listen on, or 0 for any free one; by default 8080.")
    private @Nullable Integer port;

    @Override
    public Integer call() throws InterruptedException {
        Installation installation = Installation.fromEnvironment();
        ConsoleSettings configured = ConsoleSettings.resolve(System.getenv(), installation);
        ConsoleSettings settings = configured.withPort(port == null ? configured.port() : checked(port));
        PrintWriter out = command.commandLine().getOut();
        if (!zooKeeper.isConfigured()) {
            out.println("No ZooKeeper is configured, so duckula runs its own on this machine, at "
                    + new OwnZooKeeper(installation).start() + ". It runs until `duckula zookeeper stop`.");
        }
        CountDownLatch stopped = new CountDownLatch(1);
        try (ZooKeeperSession session = zooKeeper.connect();
                ConsoleServer console = ConsoleServer.start(session, installation, settings);
                StopSignals unused = StopSignals.handle(stopped::countDown)) {
            out.println("The console is at " + console.address());
            Path password = FirstUser.passwordFile(installation);
            if (Files.exists(password)
                    && console.services()
                                    .users()
                                    .authenticate(
                                            FirstUser.NAME,
                                            TextFiles.read(password).strip())
                            != null) {
                out.println("Log in as " + FirstUser.NAME + ", with the password in " + password);
            }
            stopped.await();
        }
        return ExitCode.OK;
    }

    private static int checked(int port) {
        if (port < 0 || port > Character.MAX_VALUE) {
            throw new InvalidInputException(
                    "--port is " + port + ".", "Give a port from 1 to 65535, or 0 for any free one.");
        }
        return port;
    }
}
