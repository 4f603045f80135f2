package io.duckula.engine;

import io.duckula.common.Backoff;
import io.duckula.common.index.DeclaredIndex;
import io.duckula.common.index.IndexState;
import io.duckula.common.index.IndexStore;
import io.duckula.common.job.Destination;
import io.duckula.common.job.LockedJob;
import io.duckula.common.spec.IndexSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.dump.Dump;
import io.duckula.dump.verify.Difference;
import io.duckula.dump.verify.VerifyResult;
import io.duckula.dump.verify.Writers;
import io.duckula.engine.assembly.Dumps;
import io.duckula.engine.code.OperationCodes;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.config.JobConfig;
import io.duckula.engine.preflight.Preflight;
import io.duckula.engine.preflight.ServerTimeZone;
import io.duckula.engine.repair.SnapshotRun;
import io.duckula.engine.repair.TargetWriters;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.receiver.TargetKind;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rebuilds an index behind its alias, in this process. Until the swap the old index is searched and kept up to date, so a run
 * may end anywhere: the next one discards what it left, or records the swap that it had made.
 */
public final class Reindex {
    /**
     * What was done.
     *
     * @param index the concrete index that is searched now
     * @param kept the one that was searched before, or null
     */
    public record Outcome(String index, @Nullable String kept, long rows) {}

    private static final Logger LOG = LoggerFactory.getLogger(Reindex.class);

    private final EngineContext engine;
    private final IndexSpec spec;
    private final MiddlewareSpec middleware;
    private final IndexStore store;
    private final String command;

    Reindex(String indexId, EngineContext engine) {
        this.engine = engine;
        this.spec = engine.specs().get(IndexSpec.class, indexId);
        this.middleware = engine.specs().get(MiddlewareSpec.class, spec.middleware());
        this.store = new IndexStore(engine.specs());
        this.command = "reindex " + indexId;
    }

    /** {@code wait} bounds each wait for the running writers to take up a change of the concrete indexes. */
    public Outcome run(Duration wait) {
        spec.instances().forEach(id -> ServerTimeZone.adopt(id, engine));
        TargetWriters jobs = targetWriters(List.of());
        jobs.requireTrueValues();
        jobs.withUpstream().forEach(job -> Preflight.of(job.key(), engine).requireSource());
        try (LockedJob lock = lock()) {
            IndexPlan plan = IndexPlan.of(spec, engine);
            String current = withoutShadow(plan, wait);
            String shadow = plan.createShadow();
            long rows;
            try {
                lock.confirm();
                publish(new IndexState(current, shadow), wait);
                rows = fill(shadow);
                requireUndisturbed(new IndexState(current, shadow));
            } catch (DuckulaException failure) {
                abandon(lock, plan, wait);
                throw failure;
            }
            lock.confirm();
            String kept = plan.swap(shadow);
            store.save(spec.id(), new IndexState(shadow, null));
            List<String> late = awaitWriters(wait);
            if (!late.isEmpty()) {
                LOG.warn("{} still write to the old index too. Keep it until they have restarted.", late);
            }
            return new Outcome(shadow, kept, rows);
        }
    }

    private LockedJob lock() {
        try {
            return engine.job(spec.key()).lock(command);
        } catch (InvalidInputException taken) {
            throw new InvalidInputException(
                    "Only one reindex can run at a time. " + taken.problem(), taken.cure(), taken);
        }
    }

    /** Leaves only the index that is searched on record, and returns it. */
    private String withoutShadow(IndexPlan plan, Duration wait) {
        String current = Objects.requireNonNullElseGet(plan.resolve(), plan::create);
        IndexState old = store.state(spec.id());
        IndexState plain = new IndexState(current, null);
        if (!plain.equals(old)) {
            publish(plain, wait);
        }
        if (old != null && old.shadow() != null && !old.shadow().equals(current)) {
            LOG.info("Deleting the unfinished index {}.", old.shadow());
            plan.drop(old.shadow());
        }
        return current;
    }

    /** Spares the writers an index that will never be searched, and that may refuse their rows. */
    private void abandon(LockedJob lock, IndexPlan plan, Duration wait) {
        try {
            lock.confirm();
            withoutShadow(plan, wait);
        } catch (DuckulaException e) {
            LOG.warn("The unfinished index is left behind. {}", e.problem());
        }
    }

    private void publish(IndexState state, Duration wait) {
        store.save(spec.id(), state);
        LOG.info("Waiting until every running job writes to {}.", String.join(" and ", state.concreteNames()));
        List<String> late = awaitWriters(wait);
        if (!late.isEmpty()) {
            throw new FatalException(
                    OperationCodes.WRITER_BEHIND,
                    String.join(", ", late) + " did not confirm within " + wait.toSeconds() + " s that it writes to "
                            + String.join(" and ", state.concreteNames()) + ".",
                    "Let it finish or stop it, or raise --wait; then run `duckula " + command + "` again.");
        }
    }

    private List<String> awaitWriters(Duration wait) {
        boolean confirmed = new Backoff(Duration.ofMillis(100), Duration.ofMillis(500))
                .await(() -> store.outdatedWriters(spec.id()).isEmpty(), wait);
        return confirmed ? List.of() : store.outdatedWriters(spec.id());
    }

    /** Dumps every instance, and then verifies each. */
    private long fill(String shadow) {
        TargetWriters targetWriters = targetWriters(List.of(shadow));
        List<SnapshotRun> loads = targetWriters.instances().stream()
                .map(instance -> load(instance, targetWriters))
                .toList();
        long rows = loads.stream().mapToLong(SnapshotRun::send).sum();
        for (SnapshotRun load : loads) {
            VerifyResult comparison = load.repair(Writers.IGNORED);
            if (comparison.remaining() > 0) {
                throw new FatalException(
                        OperationCodes.REINDEX_DIFFERS,
                        "The new index " + shadow + " still differs from "
                                + load.instance().key() + " in " + comparison.remaining()
                                + " entries, so the alias stays where it is. Among those found: "
                                + comparison.sample().stream()
                                        .map(Difference::subject)
                                        .collect(Collectors.joining(", "))
                                + ".",
                        "If several tables have the same keys, set the index's documentId; then run `duckula " + command
                                + "` again.");
            }
        }
        return rows;
    }

    private TargetWriters targetWriters(List<String> concreteNames) {
        return new TargetWriters(
                engine, middleware, Set.of(spec.id()), List.of(new DeclaredIndex(spec, concreteNames)));
    }

    private SnapshotRun load(InstanceSpec instance, TargetWriters targetWriters) {
        Dumps dumps = new Dumps(engine);
        // Only a job whose rules turn versions off has rivals.
        JobConfig strictest = targetWriters.writers().stream()
                .filter(job -> job.reads(instance.id()))
                .map(TargetWriters.Writer::config)
                .filter(config -> config.targetKind(engine.plugins()) == TargetKind.KEYED)
                .findFirst()
                .orElse(null);
        Destination index = Destination.of(targetWriters.plugin(instance), middleware.options());
        return new SnapshotRun(
                command,
                instance,
                new Dump(
                        reader -> targetWriters.tables(instance, reader),
                        SnapshotRun.DEFAULT_LIMITS,
                        command,
                        dumps.tombstoneLifetime(middleware)),
                context -> index.open(context).followedBy(targetWriters.written(instance, context, null)),
                context -> targetWriters.written(instance, context, null),
                List.of(),
                () -> strictest == null ? Dump.WriterLock.NONE : dumps.exclusion(command, strictest),
                targetWriters);
    }

    private void requireUndisturbed(IndexState state) {
        if (!engine.specs().get(IndexSpec.class, spec.id()).equals(spec) || !state.equals(store.state(spec.id()))) {
            throw new FatalException(
                    OperationCodes.REINDEX_OVERTAKEN,
                    spec.key() + " was changed while it was being rebuilt, so the alias stays where it is.",
                    "Run `duckula " + command + "` again.");
        }
    }
}
