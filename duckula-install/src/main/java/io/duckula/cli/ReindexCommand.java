package io.duckula.cli;

import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.engine.Reindex;
import java.io.PrintWriter;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "reindex",
        description = "Rebuilds an index from MySQL as it is declared now, and then moves its alias.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ReindexCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Mixin
    private ZooKeeperOption zooKeeper;

    @Mixin
    private WaitOption wait;

    @Parameters(index = "0", paramLabel = "INDEX_ID", description = "The index's id.")
    private String id;

    @Override
    public void run() {
        Duration limit = wait.limit();
        PrintWriter out = command.commandLine().getOut();
        try (ZooKeeperSession session = zooKeeper.connect()) {
            Reindex.Outcome outcome =
                    ZooKeeperOption.engine(session).reindex(id).run(limit);
            out.println(id + " now stands for " + outcome.index() + ", built from " + outcome.rows()
                    + " rows and verified.");
            if (outcome.kept() != null) {
                out.println("The old index is kept as " + outcome.kept() + "; delete it when you no longer need it.");
            }
        }
    }
}
