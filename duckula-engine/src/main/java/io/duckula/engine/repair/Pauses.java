package io.duckula.engine.repair;

import io.duckula.common.job.JobContext;
import io.duckula.common.job.JobPause;
import io.duckula.common.job.StoredJob;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.dump.repair.DeleteGuard;
import io.duckula.dump.repair.RepairCodes;
import io.duckula.dump.repair.RequestRun;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.receiver.TargetKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps other processes from writing where a request needs that. A consumer's own are paused for all of the request. Other jobs
 * are paused while it deletes, unless the target has versions, by which a delete spares what was written after its look-up.
 */
final class Pauses implements DeleteGuard.Pauses, AutoCloseable {
    private final ResolvedJob job;
    private final JobContext context;
    private final RequestRun run;
    private final @Nullable JobPause ownProcesses;

    Pauses(ResolvedJob job, JobContext context, RequestRun run) {
        this.job = job;
        this.context = context;
        this.run = run;
        this.ownProcesses = job.key().kind() == Kind.CONSUMER ? begin(List.of()) : null;
    }

    @Override
    public void during(List<SpecKey> jobs, Runnable work) {
        if (jobs.isEmpty()
                || (job.config().targetKind(job.engine().plugins()) == TargetKind.VERSIONED
                        && jobs.stream()
                                .allMatch(other -> job.engine()
                                                .config(other)
                                                .targetKind(job.engine().plugins())
                                        == TargetKind.VERSIONED))) {
            work.run();
            return;
        }
        try (JobPause pause = begin(jobs)) {
            work.run();
            pause.settled();
        }
    }

    private JobPause begin(List<SpecKey> jobs) {
        List<StoredJob> others = jobs.stream().map(job.engine()::job).toList();
        JobPause pause = context.tryToPause(others);
        if (pause == null) {
            // Two that each held a part of what the other needs would wait for ever, so this one gives up all that it
            // holds.
            throw new RetriableException(
                    RepairCodes.PAUSED,
                    "Another repair has paused a job that writes beside " + job.key() + ".",
                    "Nothing needs doing: this one follows it.");
        }
        try {
            run.await(pause::isInEffect);
            return pause;
        } catch (RuntimeException e) {
            pause.close();
            throw e;
        }
    }

    @Override
    public void close() {
        if (ownProcesses != null) {
            ownProcesses.close();
        }
    }
}
