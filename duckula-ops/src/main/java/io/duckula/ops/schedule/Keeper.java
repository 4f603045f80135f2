package io.duckula.ops.schedule;

import io.duckula.common.fleet.Assignment;
import io.duckula.common.spec.JobSpec;
import io.duckula.ops.Verifications;
import io.duckula.ops.launch.Work;

/** Keeps one work as it should be. Only the scheduler's thread uses it, and it never waits for a server. */
interface Keeper {
    static Keeper of(Work work, Assignment stored, Term term) {
        Posting posting = new Posting(work, stored, term);
        return work.action() == Work.Action.VERIFY
                ? new VerifyKeeper(
                        posting,
                        term.stations(),
                        new Verifications(term.specs().session(), work.job().id()))
                : new JobKeeper(work, posting, term);
    }

    Posting posting();

    /** Acts on what is known now. */
    void keep(JobSpec job);
}
