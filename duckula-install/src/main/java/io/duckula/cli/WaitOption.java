package io.duckula.cli;

import java.time.Duration;
import picocli.CommandLine.Option;

/** The mixin for {@code --wait}. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class WaitOption {
    @Option(
            names = "--wait",
            paramLabel = "TIME",
            defaultValue = "60s",
            description =
                    "The longest wait for the running jobs that write to the target; by default ${DEFAULT-VALUE}.")
    private Duration limit;

    Duration limit() {
        return limit;
    }
}
