package io.duckula.cli;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.Resync;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "resync",
        description = "Writes all rows of a task or a consumer again, and removes what the source lacks.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ResyncCommand extends EngineCommand {
    @Mixin
    private WaitOption wait;

    @Parameters(arity = "1..2", paramLabel = "TASK_ID", description = "The task's id, or `consumer` and a consumer's.")
    private List<String> job;

    @Option(
            names = "--tables",
            paramLabel = "T",
            split = ",",
            description = "Only these, such as shop.orders or shop_.order_.")
    private List<String> tables = new ArrayList<>();

    @Option(
            names = "--where",
            paramLabel = "SQL",
            description = "Only the rows that meet this condition. It removes nothing.")
    private String where = "";

    @Override
    void run() {
        SpecKey key = JobArguments.keyOf(job, Kind.TASK);
        Resync resync = engine().resync(key);
        Resync.Outcome outcome = follow(key, requester -> resync.run(tables, where, wait.limit(), requester));
        PrintWriter out = out();
        out.println(
                outcome.movedTo() == null
                        ? key + " keeps its position."
                        : key + " carries on from " + outcome.movedTo() + ".");
        out.println("Dumped " + outcome.result().rows() + " rows.");
        exitCode = RepairText.print(outcome.result(), true, out);
        if (!outcome.running()) {
            String name = key.kind().label() + " " + key.id();
            out.println("The " + key.kind().label() + " is not running. Start it with `duckula start " + name
                    + "`, or `duckula run " + name + "`.");
        }
    }
}
