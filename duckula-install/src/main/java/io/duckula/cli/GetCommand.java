package io.duckula.cli;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.engine.Engine;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "get", description = "Prints stored specs as YAML that can be applied again.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class GetCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Mixin
    private ZooKeeperOption zooKeeper;

    @Parameters(index = "0", paramLabel = "KIND", description = "The kind of spec, such as task or instances.")
    private String kindName;

    @Parameters(index = "1", arity = "0..1", paramLabel = "ID", description = "One spec; by default all of the kind.")
    private @Nullable String id;

    @Override
    public void run() {
        Kind kind = Kind.parse(kindName);
        SpecKey key = id == null ? null : new SpecKey(kind, id);
        try (ZooKeeperSession session = zooKeeper.connect()) {
            Engine engine = ZooKeeperOption.engine(session);
            List<SpecDocument> documents = key == null ? engine.list(kind) : List.of(engine.get(key));
            // Each starts with a separator, so that the output of several commands can go into one file.
            documents.forEach(document -> command.commandLine().getOut().print("---\n" + document.toYaml()));
        }
    }
}
