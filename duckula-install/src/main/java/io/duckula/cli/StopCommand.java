package io.duckula.cli;

import io.duckula.common.spec.SpecKey;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.scheduler.Fleet;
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
            paramLabel = "TIME",
            defaultValue = "60s",
            description =
                    "The longest wait for its processes to let go, or 0 not to wait; by default ${DEFAULT-VALUE}.")
    private Duration limit;

    @Override
    public void run() {
        SpecKey key = job.key();
        try (ZooKeeperSession session = zooKeeper.connect()) {
            Fleet fleet = ZooKeeperOption.fleet(session);
            fleet.stop(key);
            if (!limit.isZero()) {
                fleet.awaitStopped(key, limit);
            }
            command.commandLine().getOut().println((limit.isZero() ? "stopping " : "stopped ") + key);
        }
    }
}
