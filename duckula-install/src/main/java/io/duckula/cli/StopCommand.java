package io.duckula.cli;

import io.duckula.common.spec.SpecKey;
import io.duckula.scheduler.Fleet;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "stop", description = "Stops a job cleanly, wherever it runs and however it was started.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class StopCommand extends EngineCommand {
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
    void run() {
        SpecKey key = job.key();
        Fleet fleet = fleet();
        fleet.stop(key);
        if (!limit.isZero()) {
            fleet.awaitStopped(key, limit);
        }
        out().println((limit.isZero() ? "stopping " : "stopped ") + key);
    }
}
