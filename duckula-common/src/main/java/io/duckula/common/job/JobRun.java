package io.duckula.common.job;

import io.duckula.common.Backoff;
import io.duckula.common.pipeline.Failures;
import io.duckula.common.pipeline.Gate;
import io.duckula.common.pipeline.Pipeline;
import io.duckula.common.pipeline.Route;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.RetriableException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run of one source into one destination: prepare, open, stream, drain, last checkpoint, close. The source runs on
 * the thread that calls {@link #run}; the other methods are safe from any thread.
 */
final class JobRun<M> {
    private static final Logger LOG = LoggerFactory.getLogger(JobRun.class);
    private static final Duration CHECKPOINT_PERIOD = Duration.ofSeconds(1);
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(5);

    private final Source<M> source;
    private final Destination destination;
    private final RunContext context;
    private final Gate gate;
    private final Backoff backoff = new Backoff();
    private final AtomicReference<@Nullable DuckulaException> failure = new AtomicReference<>();
    private volatile boolean stopped;
    private volatile boolean abandoned;
    private volatile Supplier<Source.Progress> progress = () -> new Source.Progress(null, null);

    // Guarded by this. The worker is set only while it may be interrupted.
    private @Nullable Thread worker;
    private @Nullable Pipeline<M> pipeline;

    JobRun(Source<M> source, Destination destination, RunContext context, Gate gate) {
        this.source = source;
        this.destination = destination;
        this.context = context;
        this.gate = gate;
    }

    /**
     * Runs to the end, and closes the source and the destination.
     *
     * @return true if the source ended by itself and all was delivered, false if the run was stopped
     * @throws DuckulaException the first failure
     */
    boolean run() {
        try (source) {
            try {
                Pipeline<M> started = interruptibly(this::start);
                if (started != null) {
                    stream(started);
                }
            } finally {
                Source.Progress last = progress.get();
                progress = () -> last;
            }
        } catch (RuntimeException | Error thrown) {
            record(thrown);
        }
        DuckulaException first = failure.get();
        if (first != null) {
            throw first;
        }
        return !stopped;
    }

    /** Stops reading, and gives what was read a few seconds to be delivered. */
    void stop() {
        stopped = true;
        backoff.stop();
        source.stop();
        synchronized (this) {
            if (pipeline != null) {
                CompletableFuture.delayedExecutor(DRAIN_LIMIT.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                        .execute(this::abandon);
                return;
            }
        }
        abandon();
    }

    /** Stops at once, and gives up what is not yet delivered. */
    void abort() {
        stopped = true;
        backoff.stop();
        abandon();
        source.stop();
    }

    Source.Progress progress() {
        return progress.get();
    }

    /** Whether the source is prepared and the destination open. */
    synchronized boolean hasStarted() {
        return pipeline != null;
    }

    private synchronized void abandon() {
        abandoned = true;
        if (pipeline != null) {
            pipeline.abandon();
        }
        if (worker != null) {
            worker.interrupt();
        }
    }

    private Pipeline<M> start() {
        retry(context.sourceOutage(), () -> {
            source.prepare();
            return source;
        });
        progress = () -> source.progress(null);
        Route route = retry(context.targetOutage(), () -> destination.open(context));
        Pipeline<M> started = Pipeline.start(
                route,
                new Pipeline.Surroundings(
                        context.jobName(), context.metrics(), gate, context.targetOutage(), this::fail));
        synchronized (this) {
            pipeline = started;
        }
        return started;
    }

    private void stream(Pipeline<M> started) {
        Checkpointer<M> checkpointer = new Checkpointer<>(source, started);
        progress = checkpointer::progress;
        Backoff ticks = new Backoff(CHECKPOINT_PERIOD, CHECKPOINT_PERIOD);
        Thread checkpoints = new Thread(() -> checkpointUntilStopped(checkpointer, ticks));
        checkpoints.setName(context.jobName() + " checkpoints");
        checkpoints.setDaemon(true);
        try (started) {
            checkpoints.start();
            interruptibly(() -> {
                source.run(started.sink());
                return source;
            });
            interruptibly(() -> {
                started.finish();
                return started;
            });
        } finally {
            ticks.stop();
            checkpointLast(checkpointer);
        }
    }

    private void checkpointUntilStopped(Checkpointer<M> checkpointer, Backoff ticks) {
        while (ticks.pause()) {
            try {
                checkpointer.storeIfAdvanced();
                context.storeOutage().recovered();
            } catch (RetriableException outage) {
                context.storeOutage().retrying(outage);
            } catch (RuntimeException | Error thrown) {
                fail(Failures.explain(thrown));
                return;
            }
        }
    }

    private void checkpointLast(Checkpointer<M> checkpointer) {
        backoff.reset();
        while (true) {
            try {
                checkpointer.storeLast();
                return;
            } catch (RetriableException outage) {
                context.storeOutage().retrying(outage);
                if (!backoff.pause()) {
                    LOG.warn(
                            "{} could not store its last checkpoint; some changes will be sent again.",
                            context.jobName());
                    return;
                }
            }
        }
    }

    private <T> T retry(Outage outage, Supplier<T> step) {
        backoff.reset();
        do {
            try {
                T result = step.get();
                outage.recovered();
                return result;
            } catch (RetriableException failed) {
                if (!stopped) {
                    outage.retrying(failed);
                }
            }
        } while (backoff.pause());
        throw new CancellationException();
    }

    /** Runs a step that {@link #abandon} may cut short. Returns null if it did, or if the step failed. */
    private <T> @Nullable T interruptibly(Supplier<T> step) {
        synchronized (this) {
            if (abandoned) {
                return null;
            }
            worker = Thread.currentThread();
        }
        try {
            return step.get();
        } catch (CancellationException cutShort) {
            stopped = true;
            return null;
        } catch (RuntimeException | Error thrown) {
            boolean causedByStopping = abandoned || (stopped && thrown instanceof RetriableException);
            if (!causedByStopping) {
                record(thrown);
            }
            return null;
        } finally {
            synchronized (this) {
                worker = null;
                Thread.interrupted();
            }
        }
    }

    /** Ends the run for a failure beside the source's thread, which may be idle. */
    private void fail(DuckulaException cause) {
        record(cause);
        abandon();
        source.stop();
    }

    private void record(Throwable thrown) {
        DuckulaException explained = Failures.explain(thrown);
        DuckulaException first = failure.compareAndExchange(null, explained);
        if (first != null && !first.equals(explained)) {
            LOG.warn("{} met a further failure while stopping. {}", context.jobName(), explained.getMessage());
        }
    }
}
