package io.duckula.cli;

import io.duckula.common.spec.SpecKey;
import io.duckula.scheduler.Fleet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "start", description = "Asks the scheduler to run a job, and to restart it whenever it dies.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class StartCommand extends EngineCommand {
    @Mixin
    private JobArguments job;

    @Override
    void run() {
        SpecKey key = job.key();
        Fleet fleet = fleet();
        fleet.start(key);
        out().println("started " + key);
        if (!fleet.isScheduling()) {
            err().println("No console is running, so it waits for one: run `duckula console`.");
        }
    }
}
