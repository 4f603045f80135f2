package io.duckula.cli;

import io.duckula.common.Installation;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.ops.Check;
import io.duckula.plugin.Finding;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "check",
        description = "Checks a spec against the real source and target, and names the cure of each fault.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CheckCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Mixin
    private ZooKeeperOption zooKeeper;

    @Parameters(index = "0", paramLabel = "KIND", description = "The kind of spec, such as task.")
    private String kindName;

    @Parameters(index = "1", paramLabel = "ID", description = "The spec's id.")
    private String id;

    @Override
    public Integer call() {
        SpecKey key = new SpecKey(Kind.parse(kindName), id);
        Installation installation = Installation.fromEnvironment();
        List<Finding> findings;
        try (ZooKeeperSession session = zooKeeper.connect()) {
            findings = key.kind() == Kind.SERVER
                    ? ZooKeeperOption.fleet(session).check(id)
                    : new Check(session, ZooKeeperOption.specs(session), ZooKeeperOption.plugins(session), installation)
                            .run(key);
        }
        PrintWriter out = command.commandLine().getOut();
        for (Finding finding : findings) {
            out.printf(
                    "%-8s %s%n",
                    finding.severity().name().toLowerCase(Locale.ROOT),
                    finding.code().label(finding.message()));
            if (!finding.cure().isEmpty()) {
                out.printf("%-8s %s%n", "", finding.cure());
            }
        }
        return findings.stream().anyMatch(finding -> finding.severity() == Finding.Severity.ERROR)
                ? ExitCode.SOFTWARE
                : ExitCode.OK;
    }
}
