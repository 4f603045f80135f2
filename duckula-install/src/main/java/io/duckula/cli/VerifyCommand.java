package io.duckula.cli;

import static java.util.Objects.requireNonNull;

import io.duckula.dump.verify.Difference;
import io.duckula.dump.verify.VerifyResult;
import io.duckula.engine.Verify;
import io.duckula.engine.code.OperationCodes;
import io.duckula.engine.repair.RepairResult;
import io.duckula.plugin.FatalException;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "verify", description = "Compares a dump's target with its source, row by row, and can heal it.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class VerifyCommand extends EngineCommand {
    @Mixin
    private WaitOption wait;

    @Parameters(index = "0", paramLabel = "DUMP_ID", description = "The dump that names the tables and the target.")
    private String id;

    @Option(names = "--repair", description = "Write what is missing or changed, and delete orphans.")
    private boolean repair;

    @Override
    void run() {
        Duration limit = wait.limit();
        Verify verify = engine().verify(id);
        RepairResult result = repair ? verify.repair(limit) : verify.compare(limit);
        RepairText.print(result, repair, out());
        VerifyResult comparison = requireNonNull(result.comparison());
        if (!repair && comparison.found() > 0 && comparison.found() == comparison.count(Difference.Kind.UNDECIDED)) {
            throw new FatalException(
                    OperationCodes.WRITER_BEHIND,
                    "No difference is certain, but " + comparison.found() + " entries stay undecided.",
                    "If the jobs are behind, verify again once they have caught up, or raise --wait.");
        }
        exitCode = comparison.remaining() == 0 ? ExitCode.OK : RepairText.DIFFERENCES;
    }
}
