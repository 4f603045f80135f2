package io.duckula.ops.monitor;

import io.duckula.common.job.JobState;
import io.duckula.common.spec.Kind;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All jobs in Prometheus's text format. The names differ from those that a job's own process serves, so that a
 * Prometheus which scrapes both counts nothing twice.
 */
public final class BoardMetrics {
    public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";
    private static final String GAUGE = "gauge";

    private final StringBuilder text = new StringBuilder();
    private final List<JobSummary> flows;

    private BoardMetrics(List<JobSummary> flows) {
        this.flows = flows;
    }

    /** While ZooKeeper is down the jobs are left out, rather than given as they were. */
    public static String of(StatusBoard board) {
        return of(board.isCurrent(), board.flows());
    }

    static String of(boolean current, List<JobSummary> flows) {
        BoardMetrics out = new BoardMetrics(current ? flows : List.of());
        out.heading("zookeeper_up", GAUGE, "1 while the console can see the jobs.");
        out.text.append("duckula_zookeeper_up ").append(current ? 1 : 0).append('\n');
        out.heading("job_state", GAUGE, "1 for the state that the job is in.");
        for (JobSummary flow : out.flows) {
            for (JobState state : JobState.values()) {
                out.sample(
                        "job_state",
                        flow,
                        ",state=\"" + state.label() + "\"",
                        state == flow.status().state() ? 1 : 0);
            }
        }
        out.family(
                "job_started",
                GAUGE,
                "1 if the job should run.",
                flow -> flow.plan().started() ? 1 : 0);
        out.family("job_lag_seconds", GAUGE, "How far delivery is behind the source.", BoardMetrics::lag);
        out.family(
                "job_changes_total",
                "counter",
                "Changes that the target has acknowledged.",
                flow -> RateHistory.changes(flow.status()));
        out.family(
                "job_warnings",
                GAUGE,
                "Warnings that the target may differ.",
                flow -> flow.status().warnings().size());
        out.family("job_dead_letters", GAUGE, "Dead letters that are stored now.", JobSummary::deadLetters);
        out.family(
                "job_differences",
                GAUGE,
                "What the last verify left unhealed.",
                flow -> flow.key().kind() == Kind.DUMP ? flow.differing() : null);
        return out.text.toString();
    }

    private static @Nullable BigDecimal lag(JobSummary flow) {
        Long lagMs = flow.status().lagMs();
        return lagMs == null ? null : BigDecimal.valueOf(lagMs, 3);
    }

    private void family(String name, String type, String help, Function<JobSummary, @Nullable Number> value) {
        heading(name, type, help);
        flows.forEach(flow -> sample(name, flow, "", value.apply(flow)));
    }

    private void heading(String name, String type, String help) {
        text.append("# HELP duckula_" + name + " " + help + "\n# TYPE duckula_" + name + " " + type + "\n");
    }

    /** An id has no character that a label would have to escape. */
    private void sample(String name, JobSummary flow, String moreLabels, @Nullable Number value) {
        if (value != null) {
            text.append("duckula_" + name + "{kind=\"" + flow.key().kind() + "\",id=\""
                    + flow.key().id() + "\"" + moreLabels + "} " + value + "\n");
        }
    }
}
