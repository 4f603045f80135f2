package io.duckula.cli;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.zk.ZooKeeperSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "delete",
        description = "Deletes a spec that is neither used nor running, and a job's position with it.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DeleteCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Mixin
    private ZooKeeperOption zooKeeper;

    @Parameters(index = "0", paramLabel = "KIND", description = "The kind of spec, such as task.")
    private String kindName;

    @Parameters(index = "1", paramLabel = "ID", description = "The spec's id.")
    private String id;

    @Override
    public void run() {
        SpecKey key = new SpecKey(Kind.parse(kindName), id);
        try (ZooKeeperSession session = zooKeeper.connect()) {
            ZooKeeperOption.engine(session).delete(key);
        }
        command.commandLine().getOut().println(key + " deleted");
    }
}
