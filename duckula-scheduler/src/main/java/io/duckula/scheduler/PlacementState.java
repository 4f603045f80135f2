package io.duckula.scheduler;

import static java.util.Objects.requireNonNull;

import io.duckula.common.fleet.Assignment;
import io.duckula.common.fleet.Assignment.Launched;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state machine of a {@link JobPlacement}. Each event returns the next state, and throws
 * {@link IllegalStateException} in a phase that is not listed for it. The phase follows from what is stored, so a new
 * leader resumes in the same one. Times are milliseconds since the epoch.
 *
 * <pre>
 * Event          From                                 To
 * request        STOPPED, PENDING, BACKOFF, FAILED    PENDING; STOPPED if the request is withdrawn
 *                STARTING, RUNNING                    the same
 * launch         PENDING, BACKOFF                     STARTING
 *                STOPPED, FAILED                      STARTING, for the release of a CronJob
 * launched       STARTING                             STARTING; RUNNING if there is no lock to wait for
 *                RUNNING                              RUNNING, after an upgrade
 * seenAlive      STARTING, RUNNING                    the same; RUNNING once it is at the job's lock
 * crash          STARTING, RUNNING                    BACKOFF (*)
 * upgradeFailed  STARTING, RUNNING                    the same, with a delay before the next attempt
 * retire         STARTING, RUNNING                    PENDING, STOPPED, or BACKOFF after a recent crash (*)
 * fail           STOPPED, PENDING, STARTING, RUNNING  FAILED
 *
 * (*) FAILED instead, if the process was a CronJob that was launched from FAILED
 * </pre>
 *
 * @param current the process that is meant to run
 * @param last the latest process, whose server has the log
 * @param startRequest changes with each start of the job; null if it is not started
 */
record PlacementState(
        @Nullable Launched current,
        @Nullable Launched last,
        @Nullable String startRequest,
        boolean failed,
        CrashBackoff backoff) {
    enum Phase {
        /** No start is requested, and there is no process. */
        STOPPED,
        /** A start is requested, and there is no process. The reconciler decides whether and when to launch one. */
        PENDING,
        /** A process has been assigned to a server, but has not come up yet. */
        STARTING,
        /** The process has reached the job's lock or, if it needs none, its server has accepted it. */
        RUNNING,
        /** A recent process has crashed, and the next is launched once the delay is over. */
        BACKOFF,
        /** The job has failed in a cluster, which would restart it for ever. It stays down until the next request. */
        FAILED
    }

    static PlacementState of(Assignment stored) {
        CrashBackoff backoff = new CrashBackoff(stored.crashes(), stored.notBefore(), List.of());
        return new PlacementState(stored.current(), stored.last(), stored.order(), stored.failed(), backoff);
    }

    Phase phase() {
        if (current != null) {
            return current.arrived() ? Phase.RUNNING : Phase.STARTING;
        }
        if (failed) {
            return Phase.FAILED;
        }
        if (backoff.crashes() > 0) {
            return Phase.BACKOFF;
        }
        return startRequest == null ? Phase.STOPPED : Phase.PENDING;
    }

    /** Accepts a new start request, or null to withdraw it. Either clears the failure and the back-off. */
    PlacementState request(@Nullable String id) {
        return new PlacementState(current, last, id, false, CrashBackoff.NONE);
    }

    PlacementState launch(Launched process) {
        require("launch", Phase.STOPPED, Phase.PENDING, Phase.BACKOFF, Phase.FAILED);
        return new PlacementState(process, process, startRequest, failed, backoff);
    }

    /** The server has accepted a launch or an upgrade. */
    PlacementState launched(Launched process) {
        requireProcess("launched");
        return with(process, backoff);
    }

    PlacementState seenAlive(boolean atLock, long now) {
        Launched process = requireProcess("seenAlive");
        return with(atLock ? process.arrive() : process, backoff.afterUptime(process.since(), now));
    }

    PlacementState crash(long now) {
        return with(null, backoff.afterCrash(requireProcess("crash").server(), now));
    }

    PlacementState upgradeFailed(long now) {
        return with(current, backoff.afterCrash(requireProcess("upgradeFailed").server(), now));
    }

    PlacementState retire() {
        requireProcess("retire");
        return with(null, backoff);
    }

    PlacementState fail() {
        require("fail", Phase.STOPPED, Phase.PENDING, Phase.STARTING, Phase.RUNNING);
        return new PlacementState(null, last, startRequest, true, backoff);
    }

    PlacementState withoutLast() {
        return new PlacementState(current, null, startRequest, failed, backoff);
    }

    private PlacementState with(@Nullable Launched process, CrashBackoff nextBackoff) {
        return new PlacementState(process, last, startRequest, failed, nextBackoff);
    }

    private Launched requireProcess(String event) {
        require(event, Phase.STARTING, Phase.RUNNING);
        return requireNonNull(current);
    }

    private void require(String event, Phase... legal) {
        if (!List.of(legal).contains(phase())) {
            throw new IllegalStateException("The event " + event + " is illegal in the phase " + phase() + ".");
        }
    }
}
