package io.duckula.common.job;

import com.codahale.metrics.MetricRegistry;
import io.duckula.common.Backoff;
import io.duckula.common.DaemonThreads;
import io.duckula.common.pipeline.PipelineFailures;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.RetriableException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run of a job under its lock. While the caller's thread runs the job, a supervisor thread confirms the lock,
 * publishes the status and looks for changed specs.
 */
final class HostedRun {
    /** Why a run ended without a failure. */
    enum Ending {
        FINISHED,
        STOPPED,
        DELETED,
        SPECS_CHANGED,
        PAUSED,
        STARTS_OVER,
        LOCK_LOST
    }

    private static final Logger LOG = LoggerFactory.getLogger(HostedRun.class);
    private static final Duration LONGEST_PERIOD = Duration.ofSeconds(1);

    private static final Duration PAUSE_POLL = Duration.ofMillis(200);

    private final JobLock lock;
    private final Supplier<@Nullable JobDefinition> definitions;
    private final RunContext context;
    private final @Nullable StatusReporter reporter;
    private final Outage zooKeeperOutage;
    private final Cancellation starting = new Cancellation();
    private final Cancellation supervising = new Cancellation();
    private final Backoff lastReportBackoff = new Backoff();
    private final Semaphore wakeUps = new Semaphore(0);
    private volatile @Nullable JobDefinition definition;
    private volatile @Nullable JobRun<?> run;
    private volatile @Nullable DuckulaException supervisorFailure;
    private volatile boolean stopped;
    private volatile boolean specsChanged;
    private volatile boolean startsOver;
    private volatile boolean waitsForPause = true;
    private volatile boolean mustPause;

    HostedRun(JobLock lock, Supplier<@Nullable JobDefinition> definitions, MetricRegistry metrics, boolean first) {
        this.lock = lock;
        this.definitions = definitions;
        this.context = RunContext.under(lock, metrics);
        // A command that borrows the lock leaves the status of the job as it is.
        this.reporter = lock.contender().runsTheJob() ? new StatusReporter(lock, metrics, first) : null;
        this.zooKeeperOutage = new Outage(context.jobName(), "ZooKeeper");
    }

    /**
     * Runs the job, and leaves its last state in ZooKeeper.
     *
     * @throws DuckulaException the job's failure
     */
    Ending run() {
        Ending ending;
        try {
            ending = runSupervised();
        } catch (RuntimeException | Error thrown) {
            DuckulaException failure = PipelineFailures.explain(thrown);
            reportLast(JobState.FAILED, JobError.of(failure));
            throw failure;
        }
        switch (ending) {
            case FINISHED -> reportLast(JobState.FINISHED, null);
            case STOPPED, DELETED -> reportLast(JobState.STOPPED, null);
            case SPECS_CHANGED, PAUSED, STARTS_OVER, LOCK_LOST -> {}
        }
        return ending;
    }

    /** Stops the job cleanly. Safe from any thread. */
    void stop() {
        stopped = true;
        lastReportBackoff.stop();
        endIfAsked();
    }

    private Ending runSupervised() {
        context.onStartOver(() -> {
            startsOver = true;
            endIfAsked();
        });
        lock.onChange(() -> {
            wakeUps.release();
            if (lock.isLost()) {
                lastReportBackoff.stop();
                endIfAsked();
            }
        });
        DaemonThreads.start(context.jobName() + " supervisor", this::supervise);
        try {
            return runJob();
        } finally {
            context.lookUpIn(null);
            supervising.cancel();
            // Nothing that the supervisor still had to say may follow the run's last report.
            supervising.awaitIdle();
        }
    }

    private Ending runJob() {
        try {
            endIfAsked();
            JobRun<?> built = starting.<@Nullable JobRun<?>>retry(context.sourceOutage(), this::build);
            if (built == null) {
                return Ending.DELETED;
            }
            run = built;
            endIfAsked();
            if (built.run()) {
                return Ending.FINISHED;
            }
        } catch (CancellationException beforeTheStart) {
            DuckulaException failure = supervisorFailure;
            if (failure != null) {
                throw failure;
            }
        } catch (RetriableException refusedWrite) {
            // The source may learn that the lock is gone a moment before it is told to stop.
            if (!lock.isLost()) {
                throw refusedWrite;
            }
        }
        if (!stopped && lock.isLost()) {
            return Ending.LOCK_LOST;
        }
        if (!stopped && startsOver) {
            return Ending.STARTS_OVER;
        }
        if (!stopped && mustPause) {
            return Ending.PAUSED;
        }
        return !stopped && specsChanged ? Ending.SPECS_CHANGED : Ending.STOPPED;
    }

    private void awaitEndOfPause() {
        Backoff polls = new Backoff(PAUSE_POLL, PAUSE_POLL);
        String demandedBy = waitsForPause ? JobPause.demandedOf(lock) : null;
        if (demandedBy != null) {
            LOG.info("{} pauses for a repair by {}.", context.jobName(), demandedBy);
        }
        while (demandedBy != null) {
            JobPause.heed(lock);
            if (!polls.pause()) {
                throw new CancellationException();
            }
            demandedBy = JobPause.demandedOf(lock);
        }
        waitsForPause = false;
    }

    private @Nullable JobRun<?> build() {
        awaitEndOfPause();
        JobDefinition current = definitions.get();
        if (current == null) {
            return null;
        }
        context.lookUpIn(current.openQueries());
        context.repairWith(current.repairs(context));
        Destination destination = current.destination();
        JobRun<?> built =
                new JobRun<>(current.source(context), destination, current.exactlyOnce(), context, lock.permit());
        definition = current;
        return built;
    }

    /** Whoever gives a reason to end, or starts a phase, calls this afterwards, so that neither can miss the other. */
    private void endIfAsked() {
        DuckulaException failure = supervisorFailure;
        if (failure == null && !lock.isLost() && !stopped && !specsChanged && !mustPause && !startsOver) {
            return;
        }
        starting.cancel();
        JobRun<?> current = run;
        if (current == null) {
            return;
        }
        if (failure != null) {
            current.fail(failure);
        } else if (lock.isLost() || startsOver) {
            current.abort();
        } else {
            current.stop();
        }
    }

    private void supervise() {
        long periodMillis =
                Math.min(LONGEST_PERIOD.toMillis(), lock.sessionTimeout().toMillis() / 4);
        try {
            while (!lock.isLost()) {
                supervising.run(this::inspect);
                supervising.run(() -> awaitWakeUp(periodMillis));
            }
        } catch (CancellationException ended) {
            return;
        } catch (RuntimeException | Error thrown) {
            supervisorFailure = PipelineFailures.explain(thrown);
            endIfAsked();
        }
    }

    private void awaitWakeUp(long millis) {
        try {
            if (wakeUps.tryAcquire(millis, TimeUnit.MILLISECONDS)) {
                wakeUps.drainPermits();
            }
        } catch (InterruptedException cancelled) {
            Thread.currentThread().interrupt();
        }
    }

    private void inspect() {
        try {
            lock.confirm();
            zooKeeperOutage.recovered();
            JobRun<?> current = run;
            JobError outages = context.outages() != null || current == null ? context.outages() : current.stall();
            JobState working = hasStarted() ? JobState.RUNNING : JobState.STARTING;
            if (reporter != null) {
                reporter.report(outages == null ? working : JobState.RETRYING, progress(), outages);
            }
            if (!waitsForPause && !mustPause && JobPause.demandedOf(lock) != null) {
                mustPause = true;
                endIfAsked();
            }
            JobDefinition running = definition;
            if (running != null && !specsChanged && !running.isCurrent()) {
                specsChanged = true;
                endIfAsked();
            }
        } catch (RetriableException outage) {
            if (!lock.isLost() && !Thread.currentThread().isInterrupted()) {
                zooKeeperOutage.retrying(outage);
            }
        }
    }

    private boolean hasStarted() {
        JobRun<?> current = run;
        return current != null && current.hasStarted();
    }

    /** Safe from any thread. */
    LocalStatus.Phase phase() {
        if (context.outages() != null) {
            return LocalStatus.Phase.RETRYING;
        }
        return hasStarted() ? LocalStatus.Phase.RUNNING : LocalStatus.Phase.STARTING;
    }

    /** Safe from any thread. */
    Source.Progress progress() {
        JobRun<?> current = run;
        return current == null ? new Source.Progress(null, null) : current.progress();
    }

    /** An outage cannot hold this up for long: it ends with the session. */
    private void reportLast(JobState state, @Nullable JobError error) {
        while (reporter != null) {
            try {
                reporter.report(state, progress(), error);
                return;
            } catch (DuckulaException failure) {
                if (!(failure instanceof RetriableException) || lock.isLost() || !lastReportBackoff.pause()) {
                    LOG.warn("{} could not store its last status. {}", context.jobName(), failure.describe());
                    return;
                }
            }
        }
    }
}
