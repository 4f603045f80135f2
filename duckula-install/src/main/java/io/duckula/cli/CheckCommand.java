package io.duckula.cli;

import static java.util.Objects.requireNonNull;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.ops.api.Remark;
import io.duckula.plugin.Finding;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description =
                "Checks a spec, or every job, against the real source and target, and says how to fix each fault.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CheckCommand extends EngineCommand {
    @Parameters(index = "0", arity = "0..1", paramLabel = "KIND", description = "The kind of spec, such as task.")
    private @Nullable String kindName;

    @Parameters(index = "1", arity = "0..1", paramLabel = "ID", description = "The spec's id.")
    private @Nullable String id;

    @Option(names = "--all", description = "Check every job, and list those that would stop.")
    private boolean all;

    @Option(names = "--json", description = "Print a JSON array, with one object for each finding.")
    private boolean json;

    @Override
    void run() {
        if (all ? kindName != null : id == null) {
            throw new ParameterException(command.commandLine(), "Give either KIND and ID, or --all.");
        }
        List<Finding> findings = all
                ? engine().check().all()
                : checkOne(new SpecKey(Kind.parse(requireNonNull(kindName)), requireNonNull(id)));
        PrintWriter out = out();
        if (json) {
            out.println(Remark.toJson(findings));
        } else {
            for (Finding finding : findings) {
                out.printf(
                        "%-8s %s%n",
                        finding.severity().name().toLowerCase(Locale.ROOT),
                        finding.code().label(finding.message()));
                if (!finding.cure().isEmpty()) {
                    out.printf("%-8s %s%n", "", finding.cure());
                }
            }
        }
        exitCode = findings.stream().anyMatch(Finding::isError) ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    private List<Finding> checkOne(SpecKey key) {
        return key.kind() == Kind.SERVER
                ? fleet().check(key.id())
                : engine().check().run(key);
    }
}
