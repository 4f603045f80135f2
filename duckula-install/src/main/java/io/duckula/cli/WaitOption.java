package io.duckula.cli;

import io.duckula.plugin.InvalidInputException;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The mixin for {@code --wait}. */
final class WaitOption {
    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description =
                    "The longest wait for the running jobs that write to the target; by default ${DEFAULT-VALUE}.")
    private int seconds = 60;

    Duration limit() {
        if (seconds < 0) {
            throw new InvalidInputException("--wait is " + seconds + ".", "Give a number of seconds, from 0 up.");
        }
        return Duration.ofSeconds(seconds);
    }
}
