package io.duckula.cli;

import static java.util.Objects.requireNonNull;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.engine.preflight.Preflight;
import io.duckula.ops.api.Remark;
import io.duckula.plugin.Finding;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "check",
        description =
                "Checks a spec, or every job, against the real source and target, and names the cure of each fault.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CheckCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Mixin
    private ZooKeeperOption zooKeeper;

    @Parameters(index = "0", arity = "0..1", paramLabel = "KIND", description = "The kind of spec, such as task.")
    private @Nullable String kindName;

    @Parameters(index = "1", arity = "0..1", paramLabel = "ID", description = "The spec's id.")
    private @Nullable String id;

    @Option(names = "--all", description = "Check every job, and list those that would stop.")
    private boolean all;

    @Option(names = "--json", description = "Print a JSON array, with one object for each finding.")
    private boolean json;

    @Override
    public Integer call() {
        if (all ? kindName != null : id == null) {
            throw new ParameterException(command.commandLine(), "Give either KIND and ID, or --all.");
        }
        List<Finding> findings;
        try (ZooKeeperSession session = zooKeeper.connect()) {
            findings = all
                    ? ZooKeeperOption.engine(session).check().all()
                    : checkOne(session, new SpecKey(Kind.parse(requireNonNull(kindName)), requireNonNull(id)));
        }
        PrintWriter out = command.commandLine().getOut();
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
        return findings.stream().anyMatch(Preflight::isError) ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    private static List<Finding> checkOne(ZooKeeperSession session, SpecKey key) {
        return key.kind() == Kind.SERVER
                ? ZooKeeperOption.fleet(session).check(key.id())
                : ZooKeeperOption.engine(session).check().run(key);
    }
}
