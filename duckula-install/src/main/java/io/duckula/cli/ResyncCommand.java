package io.duckula.cli;

import io.duckula.dump.verify.VerifyResult;
import io.duckula.engine.Resync;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "resync",
        description = "Recovers a task from drift or a lost position: dumps its tables and removes orphans.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ResyncCommand extends EngineCommand {
    @Mixin
    private WaitOption wait;

    @Parameters(index = "0", paramLabel = "TASK_ID", description = "The task's id.")
    private String id;

    @Option(
            names = "--tables",
            paramLabel = "T",
            split = ",",
            description = "Only these, such as shop.orders or shop_.order_.")
    private List<String> tables = new ArrayList<>();

    @Override
    void run() {
        Duration limit = wait.limit();
        Resync.Outcome outcome = engine().resync(id).run(tables, limit);
        PrintWriter out = out();
        out.println(
                outcome.movedTo() == null
                        ? "task/" + id + " keeps its position."
                        : "task/" + id + " carries on from " + outcome.movedTo() + ".");
        out.println("Dumped " + outcome.rows() + " rows.");
        RepairText.print(outcome.result(), true, out);
        if (!outcome.running()) {
            out.println("The task is not running. Start it with `duckula start task " + id + "`, or `duckula run task "
                    + id + "`.");
        }
        VerifyResult comparison = outcome.result().comparison();
        exitCode = comparison == null || comparison.remaining() == 0 ? ExitCode.OK : RepairText.DIFFERENCES;
    }
}
