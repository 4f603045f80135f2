package io.duckula.common.pipeline;

import com.codahale.metrics.MetricRegistry;
import com.lmax.disruptor.BlockingWaitStrategy;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.SequenceBarrier;
import io.duckula.common.Backoff;
import io.duckula.common.DaemonThreads;
import io.duckula.plugin.DuckulaException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries one source's changes along a {@link Route}, in order and in bounded memory.
 *
 * <p>The source's thread fills slots of a Disruptor ring through {@link #sink}. The pipeline's own thread prepares and sends them, and {@link EncodeAhead} serializes for it. The receiver reports from any thread, and {@link #acknowledged} follows the unbroken run of delivered
 * changes. Nothing runs on a timer and nothing spins.
 *
 * @param <P> the source's token for a place from which it can resume
 */
public final class Pipeline<P> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);
    private static final Duration THREAD_EXIT_LIMIT = Duration.ofSeconds(1);

    /**
     * What a pipeline needs from its job.
     *
     * @param outage where the retries of the route's plugins are shown
     * @param onFailure told once, on the pipeline's thread, when everything before the cause has been delivered
     */
    public record Surroundings(
            String jobName,
            MetricRegistry metrics,
            SendPermit permit,
            OutageListener outage,
            Consumer<DuckulaException> onFailure) {}

    private final Route route;
    private final InFlightBytes backlog;
    private final RingPublisher<P> publisher;
    private final InFlightWindow<P> window;
    private final Backoff backoff;
    private final Thread thread;
    private final @Nullable EncodeAhead encoders;
    private final boolean transactional;
    private final @Nullable Committer<P> committer;
    private volatile @Nullable P committed;

    /**
     * Starts a pipeline, which from now on owns the route's plugins.
     *
     * @param versions gives for a position the lowest version that a change after it can have; only a merger needs it
     * @param committer null unless the job delivers exactly once
     */
    public static <P> Pipeline<P> start(
            Route route, Surroundings surroundings, ToLongFunction<P> versions, @Nullable Committer<P> committer) {
        return start(route, surroundings, versions, committer, Limits.STANDARD, new Backoff());
    }

    static <P> Pipeline<P> start(
            Route route,
            Surroundings surroundings,
            ToLongFunction<P> versions,
            @Nullable Committer<P> committer,
            Limits limits,
            Backoff backoff) {
        Pipeline<P> pipeline = new Pipeline<>(route, surroundings, versions, committer, limits, backoff);
        pipeline.thread.start();
        return pipeline;
    }

    private Pipeline(
            Route route,
            Surroundings surroundings,
            ToLongFunction<P> versions,
            @Nullable Committer<P> committer,
            Limits limits,
            Backoff backoff) {
        this.route = route;
        this.committer = committer;
        this.backoff = backoff;
        this.transactional = PluginCalls.call(route.receiver(), route.receiver()::isTransactional);
        RingBuffer<RingSlot<P>> ring =
                RingBuffer.createSingleProducer(RingSlot::new, Limits.RING_SLOTS, new BlockingWaitStrategy());
        SequenceBarrier barrier = ring.newBarrier();
        backlog = new InFlightBytes(ring, limits);
        encoders = EncodeAhead.start(route, surroundings.jobName(), limits);
        if (route.merger() != null) {
            route.merger().encodeWith(encoders);
        }
        publisher = new RingPublisher<>(ring, backlog, limits, this::acknowledged, encoders);
        PipelineMetrics metrics = new PipelineMetrics(surroundings.metrics(), backlog);
        window = new InFlightWindow<>(backlog, metrics, surroundings.outage(), route.badRows() != null, barrier::alert);
        Sender<P> sender = new Sender<>(route, window, surroundings, backoff, metrics, limits);
        RingConsumer<P> ringConsumer =
                new RingConsumer<>(ring, barrier, backlog, route, sender, versions, committer, limits);
        // A plugin that is stuck for good must not keep the process alive.
        thread = DaemonThreads.named(surroundings.jobName() + " pipeline")
                .newThread(() -> run(ringConsumer, surroundings.onFailure()));
    }

    /** Where the source puts its changes. Once the pipeline is abandoned, it throws {@link CancellationException}. */
    public ChangeSink<P> sink() {
        return publisher;
    }

    /** The latest position before which everything is delivered, or null. Safe from any thread. */
    public @Nullable P acknowledged() {
        return window.acknowledged();
    }

    /** For how long the target has left changes without an answer. Safe from any thread. */
    public Duration silence() {
        return window.silence();
    }

    /**
     * Has a transactional receiver make permanent what it has acknowledged. Safe from any thread.
     *
     * @throws RetriableException if some of that is lost, so that the job must start again from its checkpoint
     */
    public synchronized void commit() {
        if (transactional) {
            P reached = acknowledged();
            PluginCalls.run(route.receiver(), route.receiver()::commit);
            committed = reached;
        }
    }

    /** The latest position that may be checkpointed, or null. Safe from any thread. */
    public @Nullable P committed() {
        return transactional ? committed : acknowledged();
    }

    /** Waits until everything emitted is acknowledged. The source's thread calls it last; it throws as the sink does. */
    public void finish() {
        publisher.finish();
    }

    /** Gives up what is not yet delivered, and releases a source that is waiting. Safe from any thread. */
    public void abandon() {
        backlog.fail(new CancellationException("The pipeline was abandoned"));
        backoff.stop();
        if (route.receiver() instanceof ApplicationReceiver application) {
            application.abandon();
        }
        thread.interrupt();
    }

    /** Abandons the pipeline and closes its plugins. */
    @Override
    public void close() {
        abandon();
        close(route.receiver());
        if (encoders != null) {
            encoders.close();
        }
        try {
            thread.join(THREAD_EXIT_LIMIT.toMillis());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        route.closeStages();
        window.settle();
    }

    static void close(AutoCloseable plugin) {
        PluginCalls.run(plugin, () -> {
            try {
                plugin.close();
            } catch (Exception | LinkageError failure) {
                LOG.warn("Could not close {}: {}", plugin.getClass().getName(), failure.toString());
            }
        });
    }

    private void run(RingConsumer<P> ringConsumer, Consumer<DuckulaException> onFailure) {
        try {
            ringConsumer.run();
        } catch (Throwable thrown) {
            if (!backlog.hasFailed()) {
                DuckulaException failure = PipelineFailures.explain(thrown);
                if (committer != null && committer.startsOverFor(window.acknowledged())) {
                    return;
                }
                if (backlog.fail(failure)) {
                    onFailure.accept(failure);
                }
            }
        }
    }
}
