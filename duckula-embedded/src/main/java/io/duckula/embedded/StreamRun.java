package io.duckula.embedded;

import static java.util.Objects.requireNonNull;

import io.duckula.common.DaemonThreads;
import io.duckula.common.MachineCodes;
import io.duckula.common.job.Destination;
import io.duckula.common.job.JobContext;
import io.duckula.common.job.JobDefinition;
import io.duckula.common.job.JobStore;
import io.duckula.common.job.Repairs;
import io.duckula.common.job.Source;
import io.duckula.common.pipeline.ApplicationReceiver;
import io.duckula.common.pipeline.PipelineFailures;
import io.duckula.common.pipeline.Route;
import io.duckula.common.reread.CurrentRowReader;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.receiver.Batch;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One stream from its start to its end: the thread that hosts it, and the calls of its handler. Safe from any thread. */
final class StreamRun {
    private static final Duration HANDLER_LIMIT = Duration.ofSeconds(30);
    private static final Duration THREADS_LIMIT = Duration.ofSeconds(10);
    private static final long POLL_MILLIS = 50;

    private final StreamSettings settings;
    private final StreamHost host;
    private final ZoneId zone;
    private final ChangeHandler handler;
    private final DaemonThreads.Group threads = new DaemonThreads.Group();
    private final Thread thread = threads.newThread("duckula stream", this::host);
    private final CountDownLatch settled = new CountDownLatch(1);

    /** A run that starts over may find the call of the one before it still under way. */
    private final ReentrantLock calling = new ReentrantLock();

    private final AtomicReference<@Nullable DuckulaException> failure = new AtomicReference<>();
    private volatile boolean positioned;
    private volatile boolean closing;

    private StreamRun(StreamSettings settings, StreamHost host, ZoneId zone, ChangeHandler handler) {
        this.settings = settings;
        this.host = host;
        this.zone = zone;
        this.handler = handler;
    }

    static StreamRun start(StreamSettings settings, Supplier<StreamHost> state, ChangeHandler handler) {
        StreamHost host = state.get();
        StreamRun run;
        try {
            run = new StreamRun(settings, host, StreamSource.check(settings, host), handler);
        } catch (RuntimeException e) {
            host.close();
            throw e instanceof DuckulaException known ? forApplications(known) : e;
        }
        run.thread.start();
        try {
            run.awaitStart();
        } catch (InterruptedException interrupted) {
            run.close();
            Thread.currentThread().interrupt();
            throw new RetriableException(
                    MachineCodes.INTERRUPTED,
                    "The start of the stream was interrupted.",
                    "Start it again.",
                    interrupted);
        }
        return run;
    }

    private void awaitStart() throws InterruptedException {
        while (!settled.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
            if (host.isStandingBy()) {
                return;
            }
        }
        if (!positioned) {
            await();
        }
    }

    static void delete(StreamSettings settings, Supplier<StreamHost> state) {
        try (StreamHost host = state.get()) {
            host.withLock(context -> {
                JobStore store = context.store();
                if (StreamState.read(store) != null) {
                    StreamSource.of(settings, ZoneOffset.UTC, store, host.installation()).stream()
                            .release();
                }
                context.requests().open().forEach(request -> context.requests().cancel(request.id(), Instant.now()));
                store.write(Map.of(), store.names());
            });
        } catch (DuckulaException e) {
            throw forApplications(e);
        }
    }

    /** The engine's cures name commands and specs, which an application does not have. */
    private static DuckulaException forApplications(DuckulaException failure) {
        String kept = Stream.of(failure.cure().split("(?<=\\.) ", -1))
                .filter(sentence -> !sentence.contains("`duckula "))
                .collect(Collectors.joining(" "));
        if (kept.equals(failure.cure())) {
            return failure;
        }
        String cure = (kept + " To start anew with a snapshot, call delete() in place of start().").strip();
        return failure instanceof RetriableException
                ? new RetriableException(failure.code(), failure.problem(), cure, failure)
                : new FatalException(failure.code(), failure.problem(), cure, failure);
    }

    private void host() {
        try (host) {
            host.run(new Job());
        } catch (RuntimeException | Error thrown) {
            fail(forApplications(PipelineFailures.explain(thrown)));
        } finally {
            settled.countDown();
        }
    }

    /** It is logged too, since the application may not be waiting. */
    private void fail(DuckulaException cause) {
        if (failure.compareAndSet(null, cause)) {
            LoggerFactory.getLogger(ChangeStream.class)
                    .error("A stream has failed. {}", cause.describe(), cause.getCause());
        }
    }

    void await() throws InterruptedException {
        if (threads.hasCurrentThread()) {
            throw new IllegalStateException("A handler cannot wait for the end of its own stream");
        }
        thread.join();
        threads.join(THREADS_LIMIT);
        DuckulaException cause = failure.get();
        if (cause != null) {
            throw cause;
        }
    }

    void close() {
        closing = true;
        boolean interrupted = Thread.interrupted();
        try {
            if (!threads.hasCurrentThread()) {
                if (calling.tryLock(HANDLER_LIMIT.toMillis(), TimeUnit.MILLISECONDS)) {
                    calling.unlock();
                }
                host.stop();
                thread.join();
                threads.join(THREADS_LIMIT);
            }
        } catch (InterruptedException again) {
            interrupted = true;
            host.stop();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private final class Job implements JobDefinition {
        private @Nullable StreamSource source;
        private @Nullable JobContext run;

        @Override
        public Repairs repairs(JobContext context) {
            run = context;
            source = StreamSource.of(settings, zone, context.store(), host.installation());
            return new StreamLoads(source, context);
        }

        @Override
        public Source<?> source(JobContext context) {
            requireNonNull(source).claim();
            return requireNonNull(source).stream().open(context);
        }

        @Override
        public Destination destination() {
            return context -> {
                positioned = true;
                settled.countDown();
                return new Route(List.of(), null, true, new Calls(requireNonNull(run)))
                        .rereading(new CurrentRowReader(
                                requireNonNull(source).database().reader(), false, true));
            };
        }

        @Override
        public boolean isCurrent() {
            return true;
        }
    }

    /** Gives the batches of one run to the handler. A batch that it does not report is never acknowledged. */
    private final class Calls implements ApplicationReceiver {
        private final JobContext context;
        private volatile boolean abandoned;

        Calls(JobContext context) {
            this.context = context;
        }

        @Override
        public boolean wantsDdl(Change ddl) {
            return true;
        }

        @Override
        public void send(Batch batch) {
            calling.lock();
            try {
                if (!closing && !abandoned) {
                    handler.handle(IntStream.range(0, batch.size())
                            .mapToObj(batch::change)
                            .toList());
                    batch.allDurable();
                }
            } catch (Exception | Error thrown) {
                // The run may have been given up, as for a lost lock, and have interrupted the handler.
                if (!abandoned) {
                    fail(new FatalException(
                            StreamCodes.HANDLER_FAILED,
                            "The handler has thrown " + thrown.getClass().getName() + ".",
                            "Fix its cause and start the stream again, which hands over the same changes.",
                            thrown));
                    closing = true;
                }
            } finally {
                calling.unlock();
            }
            if (closing) {
                host.stop();
                context.startOver();
            }
        }

        @Override
        public void abandon() {
            abandoned = true;
        }

        @Override
        public void close() {}
    }
}
