package io.duckula.engine.repair;

import static java.util.Objects.requireNonNull;

import io.duckula.common.index.IndexStore;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableRequest;
import io.duckula.common.source.read.TableSelection;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.dump.Dump;
import io.duckula.dump.chunk.ScanLimits;
import io.duckula.dump.verify.VerifyResult;
import io.duckula.dump.verify.Writers;
import io.duckula.engine.assembly.Dumps;
import io.duckula.engine.assembly.StoredJobDefinition;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.config.JobConfig;
import io.duckula.engine.transform.Transforms;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds the snapshot runs of stored jobs, and clears the warnings that a complete repair has settled. */
public final class RepairService {
    private final EngineContext engine;
    private final Dumps dumps;

    public RepairService(EngineContext engine) {
        this.engine = engine;
        this.dumps = new Dumps(engine);
    }

    /** A run that sends some tables through a job's filters, plugins and target. */
    public SnapshotRun load(
            String command,
            StoredJobDefinition job,
            Function<SnapshotReader, List<TableSelection>> tables,
            ScanLimits limits) {
        JobConfig config = job.config();
        MiddlewareSpec middleware = config.middleware();
        Set<String> places =
                config.rules().all().stream().map(TargetWriters::placeOf).collect(Collectors.toSet());
        TargetWriters targetWriters = new TargetWriters(engine, middleware, places, job.indexes());
        return new SnapshotRun(
                command,
                requireNonNull(config.instance()),
                new Dump(tables, limits, command, dumps.tombstoneLifetime(middleware)),
                job.destination(),
                context -> new WrittenRows(table -> List.of(List.of(job.transforms())), engine, context),
                Transforms.allFilters(config).toList(),
                () -> dumps.exclusion(command, config),
                targetWriters);
    }

    public RepairResult compare(SnapshotRun load, Duration wait) {
        try (LiveWriters writers = new LiveWriters(engine, load.targetWriters(), wait)) {
            return new RepairResult(load.compare(writers), List.of(), writers.notes());
        }
    }

    /**
     * The current warnings that this run could settle: those of the jobs that read only its instance and apply all of its
     * filters.
     */
    public DriftWarnings warnings(SnapshotRun load) {
        return new DriftWarnings(
                engine,
                load.targetWriters().writers().stream()
                        .filter(job -> job.instances().size() == 1
                                && job.reads(load.instance().id())
                                && job.applies(load.filters()))
                        .toList());
    }

    /** {@code warnings} are from before the command began to read. */
    public RepairResult repair(SnapshotRun load, DriftWarnings warnings, Duration wait, boolean waitsForWriters) {
        try (LiveWriters writers = new LiveWriters(engine, load.targetWriters(), wait)) {
            // A warning is raised when its cause is read, while rows from before that may still be on their way.
            boolean caughtUp = warnings.isEmpty() || writers.catchUp();
            VerifyResult comparison = load.repair(waitsForWriters ? writers : Writers.IGNORED);
            List<String> notes =
                    new ArrayList<>(waitsForWriters && comparison.found() > 0 ? writers.notes() : List.of());
            if (comparison.ahead() > 0) {
                notes.add(
                        comparison.ahead()
                                + " healed entries keep a version that the source has not reached, so the next change of their rows may be refused or ignored. Rebuild the index with `duckula reindex`.");
            }
            String obstacle = obstacle(load, comparison, caughtUp);
            if (obstacle != null && !warnings.isEmpty()) {
                notes.add("No warning was cleared, because " + obstacle + ".");
            }
            List<TableRequest> repaired =
                    comparison.wholeTables().stream().map(TableRequest::like).toList();
            return new RepairResult(
                    comparison, obstacle == null ? clear(load, warnings, repaired) : List.of(), List.copyOf(notes));
        }
    }

    private @Nullable String obstacle(SnapshotRun load, VerifyResult comparison, boolean caughtUp) {
        if (comparison.remaining() > 0) {
            return "differences remain";
        }
        IndexStore store = new IndexStore(engine.specs());
        boolean rebuilding = load.targetWriters().indexes().stream()
                .anyMatch(index -> index.concreteNames().size() > 1
                        || !store.declared(index.spec()).equals(index));
        if (rebuilding) {
            return "the index is being rebuilt, and only the one that is searched was repaired";
        }
        return caughtUp ? null : "the jobs that write to the target are behind";
    }

    public List<String> clear(SnapshotRun load, DriftWarnings warnings, List<TableRequest> repaired) {
        try (SnapshotReader reader = engine.source(load.instance()).reader()) {
            return warnings.clear(repaired, reader);
        }
    }
}
