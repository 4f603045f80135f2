package io.duckula.common.job;

import io.duckula.common.Backoff;
import io.duckula.common.DaemonThreads;
import io.duckula.common.JobCodes;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.pipeline.Pipeline;
import io.duckula.common.pipeline.PipelineFailures;
import io.duckula.common.pipeline.Route;
import io.duckula.common.pipeline.SendPermit;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run of one source into one destination: prepare, open, stream, drain, last checkpoint, close. The source runs on
 * the thread that calls {@link #run}; the other methods are safe from any thread.
 */
final class JobRun<P> {
    private static final Logger LOG = LoggerFactory.getLogger(JobRun.class);
    private static final Duration CHECKPOINT_PERIOD = Duration.ofSeconds(1);
    private static final Duration SILENCE_SHOWN = Duration.ofSeconds(10);
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(5);

    private final Source<P> source;
    private final Destination destination;
    private final @Nullable CommittingTarget exactlyOnce;
    private final RunContext context;
    private final SendPermit permit;
    private final Cancellation cancellation = new Cancellation();
    private final Backoff lastCheckpointBackoff = new Backoff();
    private final Backoff draining = new Backoff(DRAIN_LIMIT, DRAIN_LIMIT);
    private final ThreadFactory drainTimer;
    private final AtomicReference<@Nullable DuckulaException> failure = new AtomicReference<>();
    private volatile boolean stopped;
    private volatile @Nullable Pipeline<P> pipeline;
    private volatile @Nullable ExactCommitter<P> committer;
    private volatile Supplier<Source.Progress> progress = () -> new Source.Progress(null, null);

    /** {@code exactlyOnce} is as {@link JobDefinition#exactlyOnce}. */
    JobRun(
            Source<P> source,
            Destination destination,
            @Nullable CommittingTarget exactlyOnce,
            RunContext context,
            SendPermit permit) {
        this.exactlyOnce = exactlyOnce;
        this.source = source;
        this.destination = destination;
        this.context = context;
        this.permit = permit;
        this.drainTimer = DaemonThreads.named(context.jobName() + " stopping");
    }

    /**
     * Runs to the end, and closes the source and the destination.
     *
     * @return true if the source ended by itself and all was delivered, false if the run was stopped
     * @throws DuckulaException the first failure
     */
    boolean run() {
        try (source;
                Repairs unused = context.repairs()) {
            step(() -> stream(start()));
            Source.Progress last = progress.get();
            progress = () -> last;
        } catch (RuntimeException | Error thrown) {
            record(thrown);
        }
        draining.stop();
        DuckulaException first = failure.get();
        if (first != null) {
            throw first;
        }
        return !stopped;
    }

    /** Stops reading, and gives what was read a few seconds to be delivered. */
    void stop() {
        stopReading();
        if (pipeline == null) {
            abandon();
        } else {
            drainTimer
                    .newThread(() -> {
                        if (draining.pause()) {
                            abandon();
                        }
                    })
                    .start();
        }
    }

    /** Stops at once, and gives up what is not yet delivered. */
    void abort() {
        stopReading();
        abandon();
    }

    /** Ends the run for a failure beside the source's thread, which may be idle. */
    void fail(DuckulaException cause) {
        record(cause);
        source.stop();
        abandon();
    }

    /** What the run waits for although nothing has failed; null if it does not. */
    @Nullable
    JobError stall() {
        Pipeline<P> started = pipeline;
        return started == null || started.silence().compareTo(SILENCE_SHOWN) < 0
                ? null
                : JobError.of(new RetriableException(
                        JobCodes.TARGET_SILENT,
                        "The target has not answered for over " + SILENCE_SHOWN.toSeconds() + " s.",
                        "Check whether it is frozen, overloaded or held up by a lock. The job goes on by itself."));
    }

    Source.Progress progress() {
        return progress.get();
    }

    /** Whether the source is prepared and the destination open. */
    boolean hasStarted() {
        return pipeline != null;
    }

    private void stopReading() {
        stopped = true;
        lastCheckpointBackoff.stop();
        context.repairs().close();
        source.stop();
    }

    private void abandon() {
        cancellation.cancel();
        Pipeline<P> started = pipeline;
        if (started != null) {
            started.abandon();
        }
    }

    private Pipeline<P> start() {
        CommittingTarget committing = exactlyOnce;
        CommitLog log = committing == null
                ? null
                : cancellation.retry(context.targetOutage(), () -> CommitLog.recover(committing, context));
        if (log != null) {
            context.storeThrough(log);
        }
        cancellation.retry(context.sourceOutage(), () -> {
            context.repairs().prepare();
            source.prepare();
            if (!(source instanceof NoStream)) {
                Restored.settle(context.store());
            }
            return source;
        });
        progress = () -> source.progress(null);
        Route route = cancellation.retry(context.targetOutage(), () -> open(log));
        ExactCommitter<P> exact = committer;
        return Pipeline.start(
                route,
                new Pipeline.Surroundings(
                        context.jobName(),
                        context.metrics(),
                        permit,
                        exact == null ? context.targetOutage() : exact,
                        this::fail),
                source::versionAt,
                exact);
    }

    private Route open(@Nullable CommitLog log) {
        Route route = destination.open(context);
        try {
            if (log != null) {
                log.begin();
                committer = new ExactCommitter<>(source, route.receiver(), log, context);
            }
            return context.repairs().attach(route);
        } catch (RuntimeException e) {
            route.close();
            throw e;
        }
    }

    private void repair(Commits commits) {
        try {
            context.repairs().run(commits);
        } catch (RuntimeException | Error thrown) {
            fail(PipelineFailures.explain(thrown));
        }
    }

    private void stream(Pipeline<P> started) {
        ExactCommitter<P> exact = committer;
        if (exact == null) {
            streamAtLeastOnce(started);
        } else {
            streamExactlyOnce(started, exact);
        }
    }

    private void streamExactlyOnce(Pipeline<P> started, ExactCommitter<P> exact) {
        progress = () -> Checkpointer.progress(source, exact.stored(), started.acknowledged());
        pipeline = started;
        Backoff ticks = new Backoff(ExactCommitter.TICK, ExactCommitter.TICK);
        try (started) {
            DaemonThreads.start(context.jobName() + " checkpoints", () -> repeatUntilStopped(exact::tick, ticks));
            deliver(started, exact);
        } finally {
            exact.end();
            ticks.stop();
        }
    }

    private void streamAtLeastOnce(Pipeline<P> started) {
        Checkpointer<P> checkpointer = new Checkpointer<>(source, started, context.repairs());
        progress = checkpointer::progress;
        Runnable checkpoint = () -> {
            commit(started);
            checkpointer.storeIfAdvanced();
        };
        context.onCheckpoint(checkpoint);
        pipeline = started;
        Backoff ticks = new Backoff(CHECKPOINT_PERIOD, CHECKPOINT_PERIOD);

        try (started) {
            DaemonThreads.start(context.jobName() + " checkpoints", () -> repeatUntilStopped(checkpoint, ticks));
            deliver(started, () -> commit(started));
            // A failure has cancelled the rest, and what was delivered before it must still count.
            step(failure.get() == null ? () -> cancellation.run(() -> commit(started)) : () -> commit(started));
        } finally {
            ticks.stop();
        }
        checkpointLast(checkpointer);
    }

    private void deliver(Pipeline<P> started, Commits commits) {
        if (context.repairs() != Repairs.NONE) {
            DaemonThreads.start(context.jobName() + " repairs", () -> repair(commits));
        }
        step(() -> cancellation.run(() -> read(started.sink())));
        context.repairs().close();
        step(() -> cancellation.run(started::finish));
    }

    private void read(ChangeSink<P> sink) {
        try {
            source.run(context.repairs() == Repairs.NONE ? sink : new StoppingSink<>(sink, context.repairs()));
        } finally {
            // This throws the pipeline's failure, if it has one, in place of whatever the source made of it.
            sink.flush();
        }
    }

    /** The receiver's lost changes are no longer in the pipeline, so only the source can send them again. */
    private boolean commit(Pipeline<P> started) {
        try {
            started.commit();
            return true;
        } catch (RetriableException lost) {
            if (!stopped && failure.get() == null) {
                context.targetOutage().retrying(lost);
                context.startOver();
            }
            return false;
        }
    }

    private void repeatUntilStopped(Runnable checkpoint, Backoff ticks) {
        while (ticks.pause()) {
            try {
                checkpoint.run();
                context.checkpointOutage().recovered();
            } catch (RetriableException outage) {
                context.checkpointOutage().retrying(outage);
            } catch (RuntimeException | Error thrown) {
                fail(PipelineFailures.explain(thrown));
                return;
            }
        }
    }

    private void checkpointLast(Checkpointer<P> checkpointer) {
        do {
            try {
                checkpointer.storeLast();
                return;
            } catch (RetriableException outage) {
                if (!stopped) {
                    context.checkpointOutage().retrying(outage);
                }
            }
        } while (lastCheckpointBackoff.pause());
        LOG.warn("{} could not store its last checkpoint; some changes may be sent again.", context.jobName());
    }

    /** Runs a step and notes how it failed, so that the steps after it still run. */
    private void step(Runnable step) {
        try {
            step.run();
        } catch (CancellationException cutShort) {
            stopped = true;
        } catch (RetriableException outage) {
            // A source that is stopped during an outage may leave with that outage's exception.
            if (!stopped) {
                record(outage);
            }
        } catch (RuntimeException | Error thrown) {
            record(thrown);
        }
    }

    private void record(Throwable thrown) {
        DuckulaException explained = PipelineFailures.explain(thrown);
        DuckulaException first = failure.compareAndExchange(null, explained);
        if (first != null && !Objects.equals(first.getMessage(), explained.getMessage())) {
            LOG.warn("{} met a further failure while stopping. {}", context.jobName(), explained.describe());
        }
    }

    /** Stops the job right after the transaction with the cause, so that the next start does not meet that cause again. */
    private record StoppingSink<P>(ChangeSink<P> sink, Repairs repairs) implements ChangeSink<P> {
        @Override
        public void emit(Change change, int sizeBytes) {
            sink.emit(change, sizeBytes);
        }

        @Override
        public void reached(P position) {
            sink.reached(position);
            repairs.requireNoObstacle();
        }

        @Override
        public void flush() {
            sink.flush();
        }

        @Override
        public @Nullable P acknowledged() {
            return sink.acknowledged();
        }
    }
}
