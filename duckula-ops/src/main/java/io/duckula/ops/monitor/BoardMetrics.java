package io.duckula.ops.monitor;

import io.duckula.common.job.JobProcess;
import io.duckula.common.job.JobState;
import io.duckula.common.job.LocalStatus;
import io.duckula.common.probe.MetricFamilies;
import io.duckula.common.probe.MetricFamilies.Sample;
import io.duckula.common.spec.Kind;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All jobs in Prometheus's text format. The names differ from those that a job's own process serves, so that a
 * Prometheus which scrapes both counts nothing twice.
 */
public record BoardMetrics(boolean current, List<JobSummary> jobs) {

    /** While ZooKeeper is down the jobs are left out, because their last known values may be stale. */
    public static String of(StatusBoard board) {
        boolean current = board.isCurrent();
        List<JobSummary> jobs = current ? board.jobs() : List.of();
        List<Sample> up = List.of(new Sample(Labels.EMPTY, current ? 1 : 0));
        List<Sample> states = jobs.stream()
                .flatMap(job -> Stream.of(JobState.values())
                        .map(state -> new Sample(
                                labels(job).add("state", state.label()),
                                state == job.status().state() ? 1 : 0)))
                .toList();
        List<Sample> started = each(jobs, job -> job.plan().started() ? 1 : 0);
        List<Sample> lags = each(jobs, BoardMetrics::lag);
        Map<Labels, Map<String, Long>> counts = new LinkedHashMap<>();
        jobs.forEach(job -> counts.putAll(countsOf(job)));
        List<Sample> changes = counts.entrySet().stream()
                .map(each -> new Sample(each.getKey(), LocalStatus.changes(each.getValue())))
                .toList();
        List<Sample> warnings = each(jobs, job -> job.status().warnings().size());
        List<Sample> letters = each(jobs, JobSummary::deadLetters);
        List<Sample> differences = each(jobs, job -> job.key().kind() == Kind.DUMP ? job.differing() : null);
        return new MetricFamilies()
                .gauge("duckula_zookeeper_up", "1 while the console can see the jobs.", up)
                .gauge("duckula_job_state", "1 for the state that the job is in.", states)
                .gauge("duckula_job_started", "1 if the job should run.", started)
                .gauge("duckula_job_lag_seconds", "How far delivery is behind the source.", lags)
                .counter("duckula_job_changes", "Changes that the target has acknowledged.", changes)
                .gauge("duckula_job_warnings", "Warnings that the target may differ.", warnings)
                .gauge("duckula_job_dead_letters", "Dead letters that are stored now.", letters)
                .gauge(
                        "duckula_job_retained_bytes",
                        "The log that the source keeps for the task's slot.",
                        each(jobs, JobSummary::retainedBytes))
                .gauge("duckula_job_differences", "What the last verify left unrepaired.", differences)
                .delays("duckula_job_delay_seconds", counts)
                .text();
    }

    /** A sum over a consumer's processes would fall when one leaves, which Prometheus takes for a reset. */
    private static Map<Labels, Map<String, Long>> countsOf(JobSummary job) {
        return job.key().kind() != Kind.CONSUMER || job.status().processes().isEmpty()
                ? Map.of(labels(job), job.status().counts())
                : job.status().processes().stream()
                        .collect(Collectors.toMap(
                                process -> labels(job).add("process", process.host() + ":" + process.pid()),
                                JobProcess::counts,
                                (one, other) -> one));
    }

    private static @Nullable Double lag(JobSummary job) {
        Long lagMs = job.status().lagMs();
        return lagMs == null ? null : lagMs / 1000.0;
    }

    private static List<Sample> each(List<JobSummary> jobs, Function<JobSummary, @Nullable Number> value) {
        return jobs.stream()
                .map(job -> new Sample(labels(job), value.apply(job)))
                .toList();
    }

    private static Labels labels(JobSummary job) {
        return Labels.of("kind", job.key().kind().toString(), "id", job.key().id());
    }
}
