package io.duckula.engine.assembly;

import io.duckula.common.Backoff;
import io.duckula.common.job.JobContext;
import io.duckula.common.job.JobPause;
import io.duckula.common.job.Repairs;
import io.duckula.common.job.StoredJob;
import io.duckula.common.pipeline.Route;
import io.duckula.dump.repair.RepairCodes;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Change;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/**
 * Pauses a task for the run of an offline job that writes its rows. A target without versions cannot tell the rows that the
 * offline job reads from the task's later changes.
 */
final class TaskPause implements Repairs {
    private static final Duration POLL = Duration.ofMillis(200);

    private final StoredJob task;
    private final JobContext context;

    TaskPause(StoredJob task, JobContext context) {
        this.task = task;
        this.context = context;
    }

    /** The pause ends once the pipeline has closed its plugins, so nothing is on its way by then that the task would not cut off. */
    @Override
    public Route attach(Route route) {
        JobPause begun = context.tryToPause(List.of(task));
        if (begun == null) {
            throw new RetriableException(
                    RepairCodes.PAUSED,
                    "Another repair has paused the task.",
                    "Nothing needs doing: this one follows it.");
        }
        try {
            Backoff polls = new Backoff(POLL, POLL);
            while (!begun.isInEffect()) {
                if (!polls.pause()) {
                    throw new CancellationException();
                }
            }
        } catch (RuntimeException e) {
            begun.close();
            throw e;
        }
        return route.followedBy(new Transformer() {
            @Override
            public void transform(Change change, Consumer<Change> output) {
                output.accept(change);
            }

            @Override
            public void close() {
                begun.close();
            }
        });
    }
}
