package io.duckula.cli;

import io.duckula.common.spec.SpecKey;
import io.duckula.scheduler.Fleet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "start", description = "Has the scheduler run a job, and bring it back whenever it dies.")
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
