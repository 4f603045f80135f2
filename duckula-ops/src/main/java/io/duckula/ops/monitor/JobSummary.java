package io.duckula.ops.monitor;

import io.duckula.common.job.JobState;
import io.duckula.common.job.JobStatus;
import io.duckula.common.source.Retention;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.scheduler.JobPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One job at a glance.
 *
 * @param rate changes a second; null while unknown or not running
 * @param differing what the last verify of a dump left unrepaired
 * @param retainedBytes the log that its source keeps for it; null if it has no slot, or that is not known
 * @param troubles each with a text that explains it, worst first
 */
public record JobSummary(
        SpecKey key,
        JobEndpoints endpoints,
        JobStatus status,
        JobPlan plan,
        @Nullable Double rate,
        long differing,
        @Nullable Long retainedBytes,
        SortedMap<Trouble, String> troubles) {

    /** Troubled jobs, worst first; then those at work; then the rest. */
    static final Comparator<JobSummary> BY_URGENCY = Comparator.comparing(
                    JobSummary::worst, Comparator.nullsLast(Comparator.<Trouble>naturalOrder()))
            .thenComparing(job -> !job.status.state().isLive())
            .thenComparing(JobSummary::key);

    static JobSummary of(
            SpecKey key,
            JobEndpoints endpoints,
            JobStatus reported,
            JobPlan plan,
            @Nullable Double rate,
            long differing,
            @Nullable Retention retention,
            Duration allowedLag) {
        JobStatus status = plan.explain(reported);
        SortedMap<Trouble, String> troubles = new TreeMap<>();
        String error = status.describeError();
        if (error != null) {
            troubles.put(Trouble.FAILURE, error);
        }
        if (retention != null && retention.trouble() != null) {
            troubles.put(Trouble.RETENTION, retention.trouble());
        }
        Long lagMs = status.lagMs();
        boolean follows = key.kind() == Kind.TASK || key.kind() == Kind.CONSUMER;
        if (follows && lagMs != null && lagMs > allowedLag.toMillis()) {
            troubles.put(Trouble.LAG, "It is " + lagMs / 1000 + " s behind its source.");
        }
        long letters = status.counts().getOrDefault(JobStatus.DEAD_LETTERS, 0L);
        List<String> drift = new ArrayList<>();
        status.warnings().stream().limit(1).forEach(first -> drift.add(first.describe()));
        if (status.warnings().size() > 1) {
            drift.add("Further warnings: " + (status.warnings().size() - 1) + ".");
        }
        if (letters > 0) {
            drift.add("Dead letters: " + letters + ". Fix their cause, then replay them.");
        }
        if (!drift.isEmpty()) {
            troubles.put(Trouble.DRIFT, String.join(" ", drift));
        }
        return new JobSummary(
                key,
                endpoints,
                status,
                plan,
                rate,
                differing,
                retention == null ? null : retention.bytes(),
                Collections.unmodifiableSortedMap(troubles));
    }

    public @Nullable Trouble worst() {
        return troubles.isEmpty() ? null : troubles.firstKey();
    }

    /** The state's label, or {@code waiting} for a job that was started and has no process yet. */
    public String state() {
        boolean atRest = status.state() == JobState.STOPPED || status.state() == JobState.FINISHED;
        return plan.started() && atRest ? "waiting" : status.state().label();
    }

    public long deadLetters() {
        return status.counts().getOrDefault(JobStatus.DEAD_LETTERS, 0L);
    }

    /** Whether each word is somewhere in what describes the job, in any letter case. */
    public boolean matches(String words) {
        String text = String.join(
                        "\n",
                        key.toString(),
                        state(),
                        endpoints.source(),
                        endpoints.reads(),
                        endpoints.target(),
                        String.join(" ", endpoints.writes()),
                        endpoints.remark(),
                        Objects.toString(status.host(), ""))
                .toLowerCase(Locale.ROOT);
        return Stream.of(words.toLowerCase(Locale.ROOT).split("(?U)\\s+")).allMatch(text::contains);
    }
}
