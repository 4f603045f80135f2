package io.duckula.scheduler;

import io.duckula.common.fleet.Assignment;
import io.duckula.common.spec.JobSpec;
import io.duckula.engine.VerifyHistory;
import io.duckula.scheduler.launch.Workload;

/** Keeps one work as it should be. Only the scheduler's thread uses it, and it never waits for a server. */
interface Reconciler {
    static Reconciler of(Workload work, Assignment stored, LeaderTerm term) {
        JobPlacement posting = new JobPlacement(work, stored, term);
        return work.action() == Workload.Action.VERIFY
                ? new VerifyReconciler(
                        posting,
                        term.stations(),
                        new VerifyHistory(term.specs().session(), work.job().id()))
                : new JobReconciler(work, posting, term);
    }

    JobPlacement posting();

    /** Acts on what is known now. */
    void keep(JobSpec job);
}
