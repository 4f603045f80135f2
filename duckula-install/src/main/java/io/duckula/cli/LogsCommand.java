package io.duckula.cli;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.plugin.InvalidInputException;
import io.duckula.scheduler.launch.Workload;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "logs", description = "Prints the end of the log of a job that the scheduler has started.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class LogsCommand extends EngineCommand {
    @Mixin
    private JobArguments job;

    @Option(
            names = {"-n", "--lines"},
            paramLabel = "N",
            description = "How many lines; by default ${DEFAULT-VALUE}.")
    private int lines = 100;

    @Option(names = "--verify", description = "The log of a dump's scheduled verify instead.")
    private boolean verify;

    @Override
    void run() {
        SpecKey key = job.key();
        if (verify && key.kind() != Kind.DUMP) {
            throw new InvalidInputException("Only a dump has a scheduled verify.", "Leave out --verify.");
        }
        String log = fleet().log(new Workload(key, verify ? Workload.Action.VERIFY : Workload.Action.RUN), lines);
        if (log.isEmpty()) {
            err().println("There is no log. A job that is run by hand logs to its own standard error.");
        }
        log.lines().map(StatusTable::oneLine).forEach(out()::println);
    }
}
