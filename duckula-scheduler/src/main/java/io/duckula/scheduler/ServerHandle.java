package io.duckula.scheduler;

import io.duckula.common.spec.ServerSpec;
import io.duckula.plugin.DuckulaException;
import io.duckula.scheduler.launch.Launcher;
import io.duckula.scheduler.launch.Workload;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One server as the leader sees it. Its launcher is called on threads of its own, so that it delays no other server;
 * everything else, the answers included, happens on the scheduler's thread.
 */
final class ServerHandle implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ServerHandle.class);
    private static final int CALLS_AT_ONCE = 4;

    /** Well within a ZooKeeper session, so that a dead job's replacement already stands by when its lock goes. */
    private static final Duration BUSY_PERIOD = Duration.ofSeconds(2);

    private static final Duration CALM_PERIOD = Duration.ofSeconds(10);
    private static final Duration FIRST_ANSWER = Duration.ofSeconds(4);
    private static final Duration SLOW = Duration.ofSeconds(5);
    private static final long NOTABLE_MEMORY_MIB = 128;

    private final ServerSpec spec;
    private final @Nullable String machine;
    private final Launcher launcher;
    private final Executor scheduler;
    private final ServerNodes nodes;
    private final ExecutorService calls;
    private final ExecutorService surveys;
    private ServerNodes.@Nullable Condition published;
    private Launcher.@Nullable Survey survey;
    private @Nullable String error;
    private boolean asking;
    private long askedAtNanos = System.nanoTime() - CALM_PERIOD.toNanos();
    private long answerAskedAtNanos;

    ServerHandle(ServerSpec spec, @Nullable String machine, Launcher launcher, Executor scheduler, ServerNodes nodes) {
        this.spec = spec;
        this.machine = machine;
        this.launcher = launcher;
        this.scheduler = scheduler;
        this.nodes = nodes;
        this.calls = threads(CALLS_AT_ONCE);
        this.surveys = threads(1);
    }

    private ExecutorService threads(int most) {
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(most, most, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), work -> {
                    Thread thread = new Thread(work, spec.key().toString());
                    thread.setDaemon(true);
                    return thread;
                });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    ServerSpec spec() {
        return spec;
    }

    String id() {
        return spec.id();
    }

    @Nullable
    String machine() {
        return machine;
    }

    boolean supervises() {
        return launcher.supervises();
    }

    /** Why the last survey failed; null if it did not, or there has been none. */
    @Nullable
    String error() {
        return error;
    }

    boolean isHealthy() {
        return survey != null;
    }

    /** Whether its first answer is worth waiting for, so that jobs do not all go to whichever server answers first. */
    boolean isAboutToAnswer() {
        return survey == null
                && error == null
                && (!asking || System.nanoTime() - askedAtNanos < FIRST_ANSWER.toNanos());
    }

    boolean isSlow() {
        return asking && System.nanoTime() - askedAtNanos > SLOW.toNanos();
    }

    long freeMemoryMib() {
        return survey == null ? 0 : survey.freeMemoryMib().orElse(0);
    }

    boolean has(Workload work) {
        return survey != null && survey.alive().contains(work);
    }

    /** Whether a survey that began after this moment has not found the work. */
    boolean lacks(Workload work, long sinceNanos) {
        return survey != null && answerAskedAtNanos - sinceNanos > 0 && !has(work);
    }

    /** Whether a survey that began after this moment has failed. */
    boolean hasFailed(long sinceNanos) {
        return error != null && answerAskedAtNanos - sinceNanos > 0;
    }

    void surveyIfDue(boolean busy) {
        Duration period = busy && !supervises() ? BUSY_PERIOD : CALM_PERIOD;
        if (!asking && System.nanoTime() - askedAtNanos >= period.toNanos()) {
            asking = true;
            askedAtNanos = System.nanoTime();
            submit(surveys, Launcher::survey, found -> answered(found, null), failure -> answered(null, failure));
        }
    }

    private void answered(Launcher.@Nullable Survey found, @Nullable String failure) {
        if (failure != null && !failure.equals(error) && !spec.equals(Launchers.CONSOLE_MACHINE)) {
            LOG.warn("{} cannot take jobs. {}", spec.key(), failure);
        } else if (failure == null && error != null) {
            LOG.info("{} can take jobs again.", spec.key());
        }
        asking = false;
        answerAskedAtNanos = askedAtNanos;
        survey = found;
        error = failure;
        if (published == null
                || !Objects.equals(published.error(), error)
                || Math.abs(Objects.requireNonNullElse(published.freeMemoryMib(), 0L) - freeMemoryMib())
                        > NOTABLE_MEMORY_MIB) {
            published = new ServerNodes.Condition(error, freeMemoryMib() == 0 ? null : freeMemoryMib());
            nodes.publish(id(), published);
        }
    }

    /** Returns at once. Later one of the consumers gets the result, or the failure's text. */
    <T> void call(Function<Launcher, T> request, Consumer<T> done, Consumer<String> failed) {
        submit(calls, request, done, failed);
    }

    private <T> void submit(Executor pool, Function<Launcher, T> request, Consumer<T> done, Consumer<String> failed) {
        pool.execute(() -> {
            try {
                T result = request.apply(launcher);
                scheduler.execute(() -> done.accept(result));
            } catch (RuntimeException | Error e) {
                LOG.debug("A call to {} has failed.", spec.key(), e);
                String text = e instanceof DuckulaException explained ? explained.describe() : e.toString();
                scheduler.execute(() -> failed.accept(text));
            }
        });
    }

    boolean isClosed() {
        return calls.isShutdown();
    }

    /** Calls that have not begun are dropped, and never answered. */
    @Override
    public void close() {
        calls.shutdownNow();
        surveys.shutdownNow();
        // Closing a connection to a dead server can take long.
        Thread closer = new Thread(launcher::close, spec.key() + " closer");
        closer.setDaemon(true);
        closer.start();
    }
}
