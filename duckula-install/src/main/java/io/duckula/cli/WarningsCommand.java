package io.duckula.cli;

import io.duckula.common.job.StoredJob;
import io.duckula.common.job.Warning;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "warnings", description = "Lists a job's warnings, or clears them.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class WarningsCommand extends EngineCommand {
    @Parameters(index = "0", paramLabel = "KIND", description = "The kind of job, such as task.")
    private String kindName;

    @Parameters(index = "1", paramLabel = "ID", description = "The job's id.")
    private String id;

    @Option(names = "--clear", description = "Clear the warning with the given KEY, or all of them.")
    private boolean clear;

    @Parameters(index = "2", arity = "0..1", paramLabel = "KEY", description = "One warning; by default all.")
    private @Nullable String warningKey;

    @Override
    void run() {
        SpecKey key = new SpecKey(Kind.parse(kindName), id);
        StoredJob job = engine().job(key);
        List<Warning> warnings = clear
                ? job.clearWarnings(warningKey)
                : job.warnings().stream()
                        .filter(warning -> warningKey == null || warning.key().equals(warningKey))
                        .toList();
        if (warnings.isEmpty() && warningKey != null) {
            throw new InvalidInputException(
                    key + " has no warning " + UserInput.quote(warningKey) + ".",
                    "'duckula warnings " + key.kind() + " " + key.id() + "' shows each key in brackets.");
        }
        PrintWriter out = out();
        if (warnings.isEmpty()) {
            out.println(key + " has no warnings.");
        }
        warnings.forEach(warning -> out.println((clear ? "cleared " : "") + StatusTable.describe(warning)));
    }
}
