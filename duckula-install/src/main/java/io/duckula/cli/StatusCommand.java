package io.duckula.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.duckula.common.job.JobStatus;
import io.duckula.common.source.Retention;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.ops.monitor.JobReport;
import io.duckula.scheduler.JobPlan;
import io.duckula.scheduler.ServerStatus;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Shows every job: its state, position, lag, warnings and error.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class StatusCommand extends EngineCommand {
    @Option(names = "--json", description = "Print a JSON array, with one object for each job.")
    private boolean json;

    @Override
    void run() {
        if (json) {
            out().println(new ObjectMapper()
                    .valueToTree(JobReport.all(engine(), fleet(), engine().retention()))
                    .toString());
        } else {
            Map<SpecKey, JobPlan> plans = fleet().plans();
            Map<SpecKey, Retention> retention = engine().retention();
            Function<JobStatus, SpecKey> keyOf = job -> new SpecKey(Kind.parse(job.kind()), job.id());
            PrintWriter out = out();
            StatusTable.lines(
                            engine().status(),
                            job -> plans.getOrDefault(keyOf.apply(job), JobPlan.NONE),
                            job -> retention.get(keyOf.apply(job)))
                    .forEach(out::println);
            List<ServerStatus> servers = fleet().servers();
            if (servers.stream().anyMatch(server -> server.health() != ServerStatus.Health.UNKNOWN)) {
                out.println();
                ServerCommand.table(servers).forEach(out::println);
            }
        }
    }
}
