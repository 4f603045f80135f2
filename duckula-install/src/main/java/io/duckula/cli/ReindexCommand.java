package io.duckula.cli;

import io.duckula.engine.Reindex;
import java.io.PrintWriter;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "reindex",
        description = "Rebuilds an index from its source as it is declared now, and then moves its alias.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ReindexCommand extends EngineCommand {
    @Mixin
    private WaitOption wait;

    @Parameters(index = "0", paramLabel = "INDEX_ID", description = "The index's id.")
    private String id;

    @Override
    void run() {
        Duration limit = wait.limit();
        PrintWriter out = out();
        Reindex.Outcome outcome = engine().reindex(id).run(limit);
        out.println(id + " now stands for " + outcome.index() + ", which was built with " + outcome.documents()
                + " documents and verified.");
        if (outcome.kept() != null) {
            out.println("The old index is kept as " + outcome.kept() + "; delete it when you no longer need it.");
        }
    }
}
