package io.duckula.scheduler;

import io.duckula.common.fleet.Assignment;
import io.duckula.common.spec.JobSpec;
import io.duckula.engine.VerifyHistory;
import io.duckula.scheduler.launch.Workload;

/**
 * Drives one workload towards its desired state. Only the scheduler's thread uses it, and it never waits for a server.
 */
interface Reconciler {
    static Reconciler of(Workload workload, Assignment stored, LeaderTerm term) {
        JobPlacement placement = new JobPlacement(workload, stored, term);
        return workload.action() == Workload.Action.VERIFY
                ? new VerifyReconciler(
                        placement,
                        new VerifyHistory(term.specs().session(), workload.job().id()),
                        term.clock())
                : new JobReconciler(workload, placement, term);
    }

    JobPlacement placement();

    /** Compares the desired state with the observed one, and takes the next step. */
    void reconcile(JobSpec job);
}
