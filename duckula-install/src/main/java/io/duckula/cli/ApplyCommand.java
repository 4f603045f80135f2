package io.duckula.cli;

import io.duckula.common.text.TextFiles;
import io.duckula.engine.Apply;
import io.duckula.engine.SpecText;
import io.duckula.plugin.Finding;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "apply", description = "Checks specs, shows the difference, and stores all of them or none.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ApplyCommand extends EngineCommand {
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
    void run() {
        List<SpecText> texts = files.stream().distinct().map(ApplyCommand::read).toList();
        Apply.Result result = engine().apply().run(texts, dryRun);
        result.changes().forEach(change -> ChangeText.print(change, dryRun, out()));
        for (Finding warning : result.warnings()) {
            err().println("Warning: " + warning.code().label(warning.message()) + " " + warning.cure());
        }
    }

    private static SpecText read(Path file) {
        return file.toString().equals("-")
                ? new SpecText("stdin", TextFiles.read(System.in, "stdin"))
                : new SpecText(file.toString(), TextFiles.read(file));
    }
}
