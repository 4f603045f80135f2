package io.duckula.scheduler;

import io.duckula.common.DaemonThreads;
import io.duckula.common.spec.Resources;
import io.duckula.common.spec.ServerSpec;
import io.duckula.plugin.DuckulaException;
import io.duckula.scheduler.launch.LaunchCodes;
import io.duckula.scheduler.launch.Launcher;
import io.duckula.scheduler.launch.Workload;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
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
 * The leader's view of one server. Its launcher is called on dedicated threads, so a slow server delays no other.
 * Everything else, including the callbacks, runs on the scheduler's thread.
 */
final class ServerHandle implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ServerHandle.class);
    private static final int MAX_CONCURRENT_CALLS = 4;

    /** Much shorter than a ZooKeeper session, so that a dead process is found, and its lock freed, long before that expires. */
    private static final Duration BUSY_PERIOD = Duration.ofMillis(1500);

    private static final Duration IDLE_PERIOD = Duration.ofSeconds(10);
    /** sshd's penalties and fail2ban ban a machine whose logins fail more often. */
    private static final Duration REFUSED_PERIOD = Duration.ofMinutes(10);

    private static final Duration FIRST_SURVEY_WAIT = Duration.ofSeconds(4);
    private static final Duration SLOW = Duration.ofSeconds(5);
    private static final long MEMORY_CHANGE_MIB = 128;

    private final ServerSpec spec;
    private final @Nullable String machine;
    private final Launcher launcher;
    private final Executor scheduler;
    private final Consumer<ServerNodes.Condition> publisher;
    private final SchedulerClock clock;
    private final ExecutorService calls;
    private final ExecutorService surveys;
    private ServerNodes.@Nullable Condition published;
    private Launcher.@Nullable Survey survey;
    private @Nullable String error;
    private boolean loginRefused;
    private boolean surveyPending;
    private long surveyStartedAtNanos;
    private long lastResultStartedAtNanos;

    ServerHandle(
            ServerSpec spec,
            @Nullable String machine,
            Launcher launcher,
            Executor scheduler,
            Consumer<ServerNodes.Condition> publisher,
            SchedulerClock clock) {
        this.spec = spec;
        this.machine = machine;
        this.launcher = launcher;
        this.scheduler = scheduler;
        this.publisher = publisher;
        this.clock = clock;
        this.surveyStartedAtNanos = clock.nanoTime() - IDLE_PERIOD.toNanos();
        this.calls = threads(MAX_CONCURRENT_CALLS);
        this.surveys = threads(1);
    }

    private ExecutorService threads(int size) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                size,
                size,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(),
                DaemonThreads.named(spec.key().toString()));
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

    /**
     * Placement waits briefly for the first survey, so that the jobs do not all go to the server that answers first.
     */
    boolean awaitsFirstSurvey() {
        return survey == null
                && error == null
                && (!surveyPending || clock.nanoTime() - surveyStartedAtNanos < FIRST_SURVEY_WAIT.toNanos());
    }

    boolean isSlow() {
        return surveyPending && clock.nanoTime() - surveyStartedAtNanos > SLOW.toNanos();
    }

    /** Zero if it is not known. */
    long freeMemoryMib() {
        return memory().map(Launcher.Memory::freeMib).orElse(0L);
    }

    /** Whether a job of this size fits into the memory that is free now. One always does where that is not known. */
    boolean hasRoomFor(Resources resources) {
        return memory().map(memory -> memory.freeMib() >= resources.memoryMib()).orElse(true);
    }

    boolean isTooSmallFor(Resources resources) {
        return memory().map(memory -> memory.totalMib() < resources.memoryMib()).orElse(false);
    }

    private Optional<Launcher.Memory> memory() {
        return Optional.ofNullable(survey).map(Launcher.Survey::memory);
    }

    /** What keeps the workload from working, according to a survey that began after the given time. */
    @Nullable
    String obstacle(Workload workload, long sinceNanos) {
        if (lastResultStartedAtNanos - sinceNanos <= 0) {
            return null;
        }
        return survey == null ? error : survey.obstacles().get(workload);
    }

    void retryNow() {
        published = null;
        loginRefused = false;
    }

    boolean has(Workload workload) {
        return survey != null && survey.alive().contains(workload);
    }

    /** Whether a survey that began after the given time did not find the workload. */
    boolean lacks(Workload workload, long sinceNanos) {
        return survey != null && lastResultStartedAtNanos - sinceNanos > 0 && !has(workload);
    }

    /** Whether a survey that began after the given time has failed. */
    boolean hasFailed(long sinceNanos) {
        return error != null && lastResultStartedAtNanos - sinceNanos > 0;
    }

    void surveyIfDue(boolean busy) {
        Duration usual = busy && !supervises() ? BUSY_PERIOD : IDLE_PERIOD;
        Duration period = loginRefused ? REFUSED_PERIOD : usual;
        if (!surveyPending && clock.nanoTime() - surveyStartedAtNanos >= period.toNanos()) {
            surveyPending = true;
            surveyStartedAtNanos = clock.nanoTime();
            submit(
                    surveys,
                    Launcher::survey,
                    found -> onSurveyResult(found, null),
                    failure -> onSurveyResult(null, failure));
        }
    }

    private void onSurveyResult(Launcher.@Nullable Survey found, @Nullable Throwable thrown) {
        String failure = thrown == null ? null : describe(thrown);
        loginRefused = thrown instanceof DuckulaException known
                && (known.code().equals(LaunchCodes.LOGIN) || known.code().equals(LaunchCodes.HOST_KEY));
        String version = found == null ? null : found.version();
        if (failure != null && !failure.equals(error) && !spec.equals(Launchers.CONSOLE_MACHINE)) {
            LOG.warn("{} cannot take jobs. {}", spec.key(), failure);
        } else if (failure == null && error != null) {
            LOG.info("{} can take jobs again.", spec.key());
        }
        surveyPending = false;
        lastResultStartedAtNanos = surveyStartedAtNanos;
        survey = found;
        error = failure;
        if (published == null
                || !Objects.equals(published.error(), error)
                || !Objects.equals(published.version(), version)
                || Math.abs(Objects.requireNonNullElse(published.freeMemoryMib(), 0L) - freeMemoryMib())
                        > MEMORY_CHANGE_MIB) {
            published = new ServerNodes.Condition(
                    error, freeMemoryMib() == 0 ? null : freeMemoryMib(), version, loginRefused);
            publisher.accept(published);
        }
    }

    /** Calls the launcher asynchronously. One of the callbacks later gets the result or the error's message. */
    <T> void call(Function<Launcher, T> request, Consumer<T> done, Consumer<String> failed) {
        submit(calls, request, done, thrown -> failed.accept(describe(thrown)));
    }

    private static String describe(Throwable thrown) {
        return thrown instanceof DuckulaException explained ? explained.describe() : thrown.toString();
    }

    private <T> void submit(
            Executor pool, Function<Launcher, T> request, Consumer<T> done, Consumer<Throwable> failed) {
        pool.execute(() -> {
            try {
                T result = request.apply(launcher);
                scheduler.execute(() -> done.accept(result));
            } catch (RuntimeException | Error e) {
                LOG.debug("A call to {} has failed.", spec.key(), e);
                scheduler.execute(() -> failed.accept(e));
            }
        });
    }

    boolean isClosed() {
        return calls.isShutdown();
    }

    /** Queued calls are dropped, and their callbacks never run. */
    @Override
    public void close() {
        calls.shutdownNow();
        surveys.shutdownNow();
        // Closing a connection to a dead server can take long.
        DaemonThreads.start(spec.key() + " closer", launcher::close);
    }
}
