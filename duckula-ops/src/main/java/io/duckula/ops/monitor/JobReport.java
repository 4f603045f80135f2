package io.duckula.ops.monitor;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.duckula.common.job.JobStatus;
import io.duckula.common.source.Retention;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.Engine;
import io.duckula.scheduler.Fleet;
import io.duckula.scheduler.JobPlan;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job's status with its plan, as {@code duckula status --json} and the API give it. {@code retention} is left out unless the job has a slot. */
public record JobReport(
        @JsonUnwrapped JobStatus status,
        JobPlan plan,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Retention retention) {
    public static List<JobReport> all(Engine engine, Fleet fleet, Map<SpecKey, Retention> retention) {
        Map<SpecKey, JobPlan> plans = fleet.plans();
        return engine.status().stream()
                .map(status -> {
                    SpecKey job = new SpecKey(Kind.parse(status.kind()), status.id());
                    return of(status, plans.getOrDefault(job, JobPlan.NONE), retention.get(job));
                })
                .toList();
    }

    public static JobReport of(JobStatus status, JobPlan plan, @Nullable Retention retention) {
        return new JobReport(plan.explain(status), plan, retention);
    }
}
