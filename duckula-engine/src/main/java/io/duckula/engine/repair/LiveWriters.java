package io.duckula.engine.repair;

import static java.util.Objects.requireNonNull;

import io.duckula.common.Backoff;
import io.duckula.common.source.Position;
import io.duckula.common.source.TaskStream;
import io.duckula.common.spec.ConsumerSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.TaskSpec;
import io.duckula.consumer.GroupProgress;
import io.duckula.dump.verify.Writers;
import io.duckula.engine.config.EngineContext;
import io.duckula.plugin.RetriableException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the progress of the running tasks and consumers of a target. One thread uses it. */
public final class LiveWriters implements Writers, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LiveWriters.class);

    private final EngineContext engine;
    private final List<TargetWriters.Writer> tasks;
    private final List<SpecKey> consumers;
    private final Map<SpecKey, GroupProgress> groups = new HashMap<>();
    private final Set<SpecKey> idle = new TreeSet<>();
    private final Set<SpecKey> behind = new TreeSet<>();
    private final Duration limit;

    /** {@code limit} bounds each wait. Once one was in vain, there is no more waiting. */
    public LiveWriters(EngineContext engine, TargetWriters targetWriters, Duration limit) {
        this.engine = engine;
        this.limit = limit;
        this.tasks = targetWriters
                .withUpstream()
                .filter(job -> job.key().kind() == Kind.TASK)
                .toList();
        this.consumers = targetWriters.writers().stream()
                .map(TargetWriters.Writer::key)
                .filter(key -> key.kind() == Kind.CONSUMER)
                .toList();
    }

    /** Tasks come first, since only then do the topics hold all that their consumers must deliver. */
    @Override
    public boolean catchUp() {
        Instant deadline = Instant.now().plus(behind.isEmpty() ? limit : Duration.ZERO);
        Map<String, Position> ends = new HashMap<>();
        for (TargetWriters.Writer task : tasks) {
            InstanceSpec instance = requireNonNull(task.config().instance());
            TaskStream stream =
                    engine.stream(engine.specs().get(TaskSpec.class, task.key().id()), instance);
            BooleanSupplier reached = () -> {
                Position end = ends.computeIfAbsent(
                        instance.id(), unused -> engine.source(instance).end());
                Position checkpoint = stream.position();
                return checkpoint != null && end.isAtOrBefore(checkpoint);
            };
            if (!await(task.key(), reached, deadline)) {
                return false;
            }
        }
        Map<SpecKey, BooleanSupplier> tests = new HashMap<>();
        return consumers.stream()
                .allMatch(key -> await(
                        key,
                        () -> tests.computeIfAbsent(key, this::reachesPresentEnd)
                                .getAsBoolean(),
                        deadline));
    }

    private BooleanSupplier reachesPresentEnd(SpecKey key) {
        ConsumerSpec spec = engine.specs().get(ConsumerSpec.class, key.id());
        Function<SpecKey, GroupProgress> open = unused -> new GroupProgress(
                spec, engine.specs().get(MiddlewareSpec.class, spec.source()).options());
        return groups.computeIfAbsent(key, open)
                .reachesPresentEnd(engine.job(key).readOnlyStore());
    }

    /** Nothing is on its way through a job that is not running, so that is not waited for. */
    private boolean await(SpecKey job, BooleanSupplier reached, Instant deadline) {
        Backoff pauses = new Backoff(Duration.ofMillis(50), Duration.ofMillis(400));
        do {
            try {
                if (!engine.job(job).status().state().isLive()) {
                    idle.add(job);
                    return true;
                }
                if (reached.getAsBoolean()) {
                    return true;
                }
            } catch (RetriableException outage) {
                LOG.debug("The progress of {} cannot be read now. {}", job, outage.problem());
            }
        } while (Instant.now().isBefore(deadline) && pauses.pause());
        behind.add(job);
        return false;
    }

    /** What an operator should know of the writers in order to read the result. */
    public List<String> notes() {
        return Stream.concat(
                        idle.stream()
                                .map(job ->
                                        job + " is not running, so what it has yet to deliver counts as a difference."),
                        behind.stream().map(job -> job + " did not catch up within " + limit.toSeconds() + " s."))
                .toList();
    }

    @Override
    public void close() {
        groups.values().forEach(GroupProgress::close);
    }
}
