package io.duckula.cli;

import io.duckula.common.spec.SpecKey;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.ops.schedule.Fleet;
import io.duckula.plugin.InvalidInputException;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "stop", description = "Stops a job cleanly, wherever it runs and however it was started.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class StopCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Mixin
    private ZooKeeperOption zooKeeper;

    @Mixin
    private JobArguments job;

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description =
                    "The longest wait for its processes to let go, or 0 not to wait; by default ${DEFAULT-VALUE}.")
    private int seconds = 60;

    @Override
    public void run() {
        SpecKey key = job.key();
        if (seconds < 0) {
            throw new InvalidInputException("--wait is " + seconds + ".", "Give a number of seconds, from 0 up.");
        }
        try (ZooKeeperSession session = zooKeeper.connect()) {
            Fleet fleet = ZooKeeperOption.fleet(session);
            fleet.stop(key);
            if (seconds > 0) {
                fleet.awaitStopped(key, Duration.ofSeconds(seconds));
            }
            command.commandLine().getOut().println((seconds > 0 ? "stopped " : "stopping ") + key);
        }
    }
}
