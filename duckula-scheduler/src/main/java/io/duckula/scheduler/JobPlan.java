package io.duckula.scheduler;

import io.duckula.common.job.JobState;
import io.duckula.common.job.JobStatus;
import org.jspecify.annotations.Nullable;

/**
 * A job's desired state and its placement. Times are ISO text in UTC.
 *
 * @param started whether it should run. This becomes false when it is stopped or finishes, but not when it fails
 * @param server where the scheduler has placed it; null if nowhere
 * @param problem what keeps the scheduler from running it or its scheduled verify, or from moving it
 * @param nextRun null unless it has a {@code schedule}
 * @param nextVerify null unless it has a {@code verifySchedule}
 * @param lastVerify what the last scheduled verify found
 */
public record JobPlan(
        boolean started,
        @Nullable String server,
        @Nullable String problem,
        @Nullable String nextRun,
        @Nullable String nextVerify,
        @Nullable String lastVerify) {
    /** The plan of a job that nobody has started. */
    public static final JobPlan NONE = new JobPlan(false, null, null, null, null, null);

    /** Why a job in this status does not run although it should; null if it runs, or need not. */
    public @Nullable String waiting(JobStatus status) {
        if (!started || status.state().isLive()) {
            return null;
        }
        if (status.state() == JobState.FAILED && server == null) {
            return "It has failed, and stays stopped until one of its specs changes, or `duckula start " + status.kind()
                    + " " + status.id() + "`." + (problem == null ? "" : " " + problem);
        }
        if (problem != null) {
            return problem;
        }
        return server == null ? "The scheduler is about to start it." : "It is starting on the server " + server + ".";
    }

    /**
     * Returns the status. For a started or scheduled job that is down, the scheduler's problem becomes its error, unless the job has
     * failed and is left so.
     */
    public JobStatus explain(JobStatus status) {
        boolean expected = started || nextRun != null || nextVerify != null;
        boolean down = status.state() == JobState.STOPPED
                || status.state() == JobState.FINISHED
                || (status.state() == JobState.FAILED && server != null);
        return problem != null && expected && down ? status.notRunning(problem) : status;
    }
}
