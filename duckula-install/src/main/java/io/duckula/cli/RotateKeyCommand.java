package io.duckula.cli;

import io.duckula.scheduler.KeyRotation;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "rotate-key",
        description = "Replaces the secret key and encrypts all secrets again, while the jobs run.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RotateKeyCommand extends EngineCommand {
    @Option(
            names = "--wait",
            paramLabel = "TIME",
            defaultValue = "3m",
            description = "The longest wait for each job that must restart; by default ${DEFAULT-VALUE}.")
    private Duration limit;

    @Override
    void run() {
        new KeyRotation(engine().specs(), engine().installation()).run(limit).forEach(out()::println);
    }
}
