package io.duckula.cli;

import static java.util.Objects.requireNonNull;

import io.duckula.common.request.RequestResult;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.dump.verify.Difference;
import io.duckula.engine.Verify;
import io.duckula.engine.code.OperationCodes;
import io.duckula.plugin.FatalException;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = "Compares the target of a task or a dump with its source, row by row, and can repair it.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class VerifyCommand extends EngineCommand {
    @Mixin
    private WaitOption wait;

    @Parameters(
            arity = "1..2",
            paramLabel = "DUMP_ID",
            description = "The dump that names the tables and the target, or `task` and a task's id.")
    private List<String> job;

    @Option(names = "--repair", description = "Write what is missing or changed, and delete orphans.")
    private boolean repair;

    @Override
    void run() {
        Duration limit = wait.limit();
        SpecKey key = JobArguments.keyOf(job, Kind.DUMP);
        Verify verify = engine().verify(key);
        RequestResult result =
                follow(key, requester -> repair ? verify.repair(limit, requester) : verify.compare(limit, requester));
        exitCode = RepairText.print(result, repair, out());
        RequestResult.Comparison comparison = requireNonNull(result.comparison());
        if (!repair
                && comparison.found() > 0
                && comparison.found() == comparison.counts().getOrDefault(Difference.Kind.UNDECIDED.label(), 0L)) {
            throw new FatalException(
                    OperationCodes.WRITER_BEHIND,
                    "No difference is certain, but " + comparison.found() + " entries stay undecided.",
                    "If the jobs are behind, verify again once they have caught up, or raise --wait.");
        }
    }
}
