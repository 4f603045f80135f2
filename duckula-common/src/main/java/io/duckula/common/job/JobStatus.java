package io.duckula.common.job;

import io.duckula.common.JobCodes;
import io.duckula.common.request.RequestStatus;
import io.duckula.plugin.Code;
import io.duckula.plugin.DuckulaException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job as operators see it. The components are the members of {@code duckula status --json}.
 *
 * @param host where it runs; null, as are {@code pid} and {@code lagMs}, unless its state is live
 * @param position its checkpoint, as users type it
 * @param completion for a dump, how far it has come
 * @param counts the metrics of its current or last process
 * @param error why it failed or is retrying
 * @param errorCode the code of that error; null if it has none, or 4.0.0 reported it
 * @param standbys the processes that wait for its lock
 * @param processes those that are at work; the members above sum them up
 * @param requests the loads, repairs and comparisons that are under way or wait
 */
public record JobStatus(
        String kind,
        String id,
        JobState state,
        @Nullable String host,
        @Nullable Long pid,
        @Nullable String position,
        @Nullable Long lagMs,
        @Nullable Completion completion,
        Map<String, Long> counts,
        List<Warning> warnings,
        @Nullable String error,
        @Nullable String errorCode,
        List<Contender> standbys,
        List<JobProcess> processes,
        List<RequestStatus> requests) {
    /** The name among the counts of how many dead letters are stored; it is there only while there are any. */
    public static final String DEAD_LETTERS = "deadLetters";

    /** The status of a job whose nodes cannot be read. */
    public static JobStatus unknown(String kind, String id, DuckulaException cause) {
        return new JobStatus(
                kind,
                id,
                JobState.UNKNOWN,
                null,
                null,
                null,
                null,
                null,
                Map.of(),
                List.of(),
                cause.getMessage(),
                cause.code().toString(),
                List.of(),
                List.of(),
                List.of());
    }

    /** This status for a job that should run, and is kept from it. */
    public JobStatus notRunning(String reason) {
        return new JobStatus(
                kind,
                id,
                JobState.STOPPED,
                host,
                pid,
                position,
                lagMs,
                completion,
                counts,
                warnings,
                reason,
                JobCodes.NOT_RUNNING.toString(),
                standbys,
                processes,
                requests);
    }

    /** The error as people are shown it, with its code; null if there is none. */
    public @Nullable String describeError() {
        return error == null || errorCode == null ? error : Code.of(errorCode).label(error);
    }
}
