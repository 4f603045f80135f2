package io.duckula.cli;

import io.duckula.common.text.TextFiles;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.engine.Apply;
import io.duckula.engine.SpecText;
import io.duckula.plugin.Finding;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "apply", description = "Checks specs, shows the difference, and stores all of them or none.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ApplyCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Mixin
    private ZooKeeperOption zooKeeper;

    @Option(
            names = {"-f", "--file"},
            required = true,
            arity = "1..*",
            paramLabel = "FILE",
            description = "A YAML file of specs, or - for standard input. May be repeated.")
    private List<Path> files;

    @Option(names = "--dry-run", description = "Check and show the difference, but store nothing.")
    private boolean dryRun;

    @Override
    public void run() {
        List<SpecText> texts = files.stream().distinct().map(ApplyCommand::read).toList();
        try (ZooKeeperSession session = zooKeeper.connect()) {
            Apply.Result result = ZooKeeperOption.engine(session).apply().run(texts, dryRun);
            result.changes()
                    .forEach(change -> ChangeText.print(
                            change, dryRun, command.commandLine().getOut()));
            for (Finding warning : result.warnings()) {
                command.commandLine()
                        .getErr()
                        .println("Warning: " + warning.code().label(warning.message()) + " " + warning.cure());
            }
        }
    }

    private static SpecText read(Path file) {
        return file.toString().equals("-")
                ? new SpecText("stdin", TextFiles.read(System.in, "stdin"))
                : new SpecText(file.toString(), TextFiles.read(file));
    }
}
