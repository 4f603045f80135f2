package io.duckula.cli;

import io.duckula.common.Installation;
import io.duckula.common.job.StopSignals;
import io.duckula.demo.Demo;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "demo",
        description =
                "Starts throwaway servers, jobs and a console, and shows sample changes reaching Kafka and Elasticsearch.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DemoCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Override
    public void run() {
        Demo demo =
                new Demo(Installation.fromEnvironment(), command.commandLine().getOut());
        try (StopSignals unused = StopSignals.handle(demo::stop)) {
            demo.run();
        }
    }
}
