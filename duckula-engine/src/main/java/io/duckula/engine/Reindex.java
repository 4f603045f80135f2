package io.duckula.engine;

import io.duckula.common.Backoff;
import io.duckula.common.JobCodes;
import io.duckula.common.index.DeclaredIndex;
import io.duckula.common.index.IndexState;
import io.duckula.common.index.IndexStore;
import io.duckula.common.job.Destination;
import io.duckula.common.job.LocalJob;
import io.duckula.common.job.LockedJob;
import io.duckula.common.job.Source;
import io.duckula.common.spec.IndexSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.dump.Dump;
import io.duckula.dump.DumpSource;
import io.duckula.dump.ShadowRepair;
import io.duckula.dump.chunk.ScanLimits;
import io.duckula.dump.verify.Difference;
import io.duckula.dump.verify.VerifyInput;
import io.duckula.dump.verify.VerifyResult;
import io.duckula.dump.verify.Writers;
import io.duckula.engine.code.OperationCodes;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.preflight.Preflight;
import io.duckula.engine.preflight.ServerTimeZone;
import io.duckula.engine.repair.TargetWriters;
import io.duckula.engine.transform.LookupContext;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.receiver.TargetKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
    public record Outcome(String index, @Nullable String kept, long documents) {}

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
        List<LockedJob> others = new ArrayList<>();
        try (LockedJob lock = lock()) {
            lockJobsWithoutVersions(jobs, others);
            IndexPlan plan = IndexPlan.of(spec, engine);
            String current = withoutShadow(plan, wait);
            String shadow = plan.createShadow();
            long documents;
            try {
                lock.confirm();
                publish(new IndexState(current, shadow), wait);
                documents = fill(shadow);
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
            return new Outcome(shadow, kept, documents);
        } finally {
            others.forEach(LockedJob::close);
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

    /** Dumps every instance, and then verifies each. Returns the number of documents. */
    private long fill(String shadow) {
        TargetWriters targetWriters = targetWriters(List.of(shadow));
        targetWriters.instances().forEach(instance -> load(instance, targetWriters));
        long documents = 0;
        for (InstanceSpec instance : targetWriters.instances()) {
            VerifyResult comparison = repair(instance, targetWriters);
            documents = comparison.entries() - comparison.counts().getOrDefault(Difference.Kind.ORPHAN, 0L);
            if (comparison.remaining() > 0) {
                throw new FatalException(
                        OperationCodes.REINDEX_DIFFERS,
                        "The new index " + shadow + " still differs from "
                                + instance.key() + " in " + comparison.remaining()
                                + " entries, so the alias stays where it is. Among those found: "
                                + comparison.sample().stream()
                                        .map(Difference::subject)
                                        .collect(Collectors.joining(", "))
                                + ".",
                        "If several tables have the same keys, set the index's documentId; then run `duckula " + command
                                + "` again.");
            }
        }
        return documents;
    }

    private TargetWriters targetWriters(List<String> concreteNames) {
        return new TargetWriters(
                engine, middleware, Set.of(spec.id()), List.of(new DeclaredIndex(spec, concreteNames)));
    }

    /** The rebuild writes beside the jobs, and only versions keep its rows from overwriting their later changes. */
    private void lockJobsWithoutVersions(TargetWriters jobs, List<LockedJob> locks) {
        for (TargetWriters.Writer job : jobs.writers()) {
            try {
                if (job.config().targetKind(engine.plugins()) == TargetKind.KEYED) {
                    locks.add(engine.job(job.key()).lock(command));
                }
            } catch (InvalidInputException running) {
                throw new InvalidInputException(
                        OperationCodes.DUMP_BLOCKED,
                        job.key()
                                + " writes to the index with versioning off, so a row of the rebuild could overwrite a later change. "
                                + running.problem(),
                        running.cure(),
                        running);
            }
        }
    }

    private void load(InstanceSpec instance, TargetWriters writers) {
        LocalJob job = new LocalJob(command);
        Dump dump = new Dump(
                reader -> writers.tables(instance, reader), ScanLimits.DEFAULT, command, tombstoneLifetime(), Map::of);
        run(job, new DumpSource(dump, () -> writers.reader(instance), job.context()), instance, writers);
    }

    private VerifyResult repair(InstanceSpec instance, TargetWriters writers) {
        LocalJob job = new LocalJob(command);
        VerifyInput own = writers.input(
                instance,
                reader -> writers.tables(instance, reader),
                (context, inspector) -> writers.written(instance, context, null));
        ShadowRepair repair = new ShadowRepair(
                writers.plan(own, Writers.IGNORED, ScanLimits.DEFAULT), tombstoneLifetime(), job.context());
        run(job, repair, instance, writers);
        return repair.result();
    }

    private Duration tombstoneLifetime() {
        return engine.plugins().receiver(middleware.type()).tombstoneLifetime(middleware.options());
    }

    /** The plugin is not told the source's version, so it passes over an entry that was raised by hand. */
    private void run(LocalJob job, Source<?> source, InstanceSpec instance, TargetWriters writers) {
        Destination index = Destination.of(writers.plugin(instance), middleware.options());
        boolean finished;
        try (LookupContext lookups = new LookupContext(job.context(), engine.queries(instance))) {
            finished = job.run(
                    source, context -> index.open(lookups).followedBy(writers.written(instance, lookups, null)));
        }
        if (!finished) {
            throw new FatalException(
                    JobCodes.INTERRUPTED, "`duckula " + command + "` was interrupted.", "Run it again.");
        }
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
