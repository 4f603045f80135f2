package io.duckula.cli;

import io.duckula.common.spec.SpecKey;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.scheduler.Fleet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "start", description = "Has the scheduler run a job, and bring it back whenever it dies.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class StartCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Mixin
    private ZooKeeperOption zooKeeper;

    @Mixin
    private JobArguments job;

    @Override
    public void run() {
        SpecKey key = job.key();
        try (ZooKeeperSession session = zooKeeper.connect()) {
            Fleet fleet = ZooKeeperOption.fleet(session);
            fleet.start(key);
            command.commandLine().getOut().println("started " + key);
            if (!fleet.isScheduling()) {
                command.commandLine()
                        .getErr()
                        .println("No console is running, so it waits for one: run `duckula console`.");
            }
        }
    }
}
