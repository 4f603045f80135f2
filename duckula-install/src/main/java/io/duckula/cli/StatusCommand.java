package io.duckula.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.duckula.common.job.JobStatus;
import io.duckula.common.source.Retention;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.scheduler.JobPlan;
import io.duckula.scheduler.ServerStatus;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Shows every job: its state, position, lag, warnings and error.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class StatusCommand extends EngineCommand {
    @Option(names = "--json", description = "Print a JSON array, with one object for each job.")
    private boolean json;

    @Override
    void run() {
        List<JobStatus> jobs = engine().status();
        Map<SpecKey, JobPlan> plans = fleet().plans();
        Function<JobStatus, JobPlan> planOf =
                job -> plans.getOrDefault(new SpecKey(Kind.parse(job.kind()), job.id()), JobPlan.NONE);
        Map<SpecKey, Retention> retention = engine().retention();
        Function<JobStatus, @Nullable Retention> keptFor =
                job -> retention.get(new SpecKey(Kind.parse(job.kind()), job.id()));
        PrintWriter out = out();
        if (json) {
            ObjectMapper mapper = new ObjectMapper();
            ArrayNode all = mapper.createArrayNode();
            for (JobStatus job : jobs) {
                JobPlan plan = planOf.apply(job);
                ObjectNode members = mapper.valueToTree(plan.explain(job));
                Optional.ofNullable(keptFor.apply(job))
                        .ifPresent(kept -> members.set("retention", mapper.valueToTree(kept)));
                all.add(members.<ObjectNode>set("plan", mapper.valueToTree(plan)));
            }
            out.println(all);
        } else {
            StatusTable.lines(jobs, planOf, keptFor).forEach(out::println);
            List<ServerStatus> servers = fleet().servers();
            if (servers.stream().anyMatch(server -> server.health() != ServerStatus.Health.UNKNOWN)) {
                out.println();
                ServerCommand.table(servers).forEach(out::println);
            }
        }
    }
}
