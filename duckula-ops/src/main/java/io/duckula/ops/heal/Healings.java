package io.duckula.ops.heal;

import static java.util.Objects.requireNonNull;

import io.duckula.common.index.IndexStore;
import io.duckula.common.mysql.read.SourceReader;
import io.duckula.common.mysql.read.TableRequest;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.SpecStore;
import io.duckula.dump.Dump;
import io.duckula.dump.chunk.ScanLimits;
import io.duckula.dump.chunk.TableSelection;
import io.duckula.dump.verify.Verdict;
import io.duckula.dump.verify.Writers;
import io.duckula.ops.delivery.Delivery;
import io.duckula.ops.delivery.Transforms;
import io.duckula.ops.wiring.Dumps;
import io.duckula.ops.wiring.JobSources;
import io.duckula.ops.wiring.StoredDefinition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds the loads of stored jobs, and runs a repair between the steps that let it clear warnings. */
public final class Healings {
    private final SpecStore specs;
    private final JobSources sources;
    private final Plugins plugins;
    private final Dumps dumps;

    public Healings(SpecStore specs, JobSources sources, Plugins plugins) {
        this.specs = specs;
        this.sources = sources;
        this.plugins = plugins;
        this.dumps = new Dumps(specs.session(), specs, sources, plugins);
    }

    /** Some tables, sent the way that a job sends them. */
    public Load load(
            String command,
            StoredDefinition job,
            Function<SourceReader, List<TableSelection>> tables,
            ScanLimits limits) {
        Delivery delivery = job.delivery();
        MiddlewareSpec middleware = delivery.middleware();
        Set<String> places =
                delivery.rules().all().stream().map(TargetFeeds::placeOf).collect(Collectors.toSet());
        TargetFeeds feeds = new TargetFeeds(specs, sources, plugins, middleware, places, job.indexes());
        return new Load(
                command,
                requireNonNull(delivery.instance()),
                new Dump(tables, limits, command, dumps.tombstoneLifetime(middleware)),
                job.destination(),
                context -> new WrittenRows(table -> List.of(List.of(job.transforms())), sources, context),
                Transforms.allFilters(delivery).toList(),
                () -> dumps.exclusion(command, delivery),
                feeds);
    }

    public Healing compare(Load load, Duration wait) {
        try (LiveWriters writers = new LiveWriters(specs, sources, load.feeds(), wait)) {
            return new Healing(load.compare(writers), List.of(), writers.notes());
        }
    }

    /** The warnings, as they are now, of the jobs that write the load's rows and no other instance's, nor any that its filters hide. */
    public DriftWarnings warnings(Load load) {
        return new DriftWarnings(
                specs.session(),
                load.feeds().writers().stream()
                        .filter(job -> job.instances().size() == 1
                                && job.reads(load.instance().id())
                                && job.applies(load.filters()))
                        .toList());
    }

    /** {@code warnings} are from before the command began to read. */
    public Healing repair(Load load, DriftWarnings warnings, Duration wait, boolean judgesExactly) {
        try (LiveWriters writers = new LiveWriters(specs, sources, load.feeds(), wait)) {
            // A warning is raised when its cause is read, while rows from before that may still be on their way.
            boolean caughtUp = warnings.isEmpty() || writers.catchUp();
            Verdict verdict = load.repair(judgesExactly ? writers : Writers.IGNORED);
            List<String> notes = new ArrayList<>(judgesExactly && verdict.found() > 0 ? writers.notes() : List.of());
            if (verdict.ahead() > 0) {
                notes.add(
                        verdict.ahead()
                                + " healed entries keep a version that the source has not reached, so the next change of their rows may be refused or ignored. Rebuild the index with `duckula reindex`.");
            }
            String obstacle = obstacle(load, verdict, caughtUp);
            if (obstacle != null && !warnings.isEmpty()) {
                notes.add("No warning was cleared, because " + obstacle + ".");
            }
            List<TableRequest> repaired =
                    verdict.wholeTables().stream().map(TableRequest::like).toList();
            return new Healing(
                    verdict, obstacle == null ? clear(load, warnings, repaired) : List.of(), List.copyOf(notes));
        }
    }

    private @Nullable String obstacle(Load load, Verdict verdict, boolean caughtUp) {
        if (verdict.remaining() > 0) {
            return "differences remain";
        }
        IndexStore store = new IndexStore(specs);
        boolean rebuilding = load.feeds().indexes().stream()
                .anyMatch(index -> index.concreteNames().size() > 1
                        || !store.declared(index.spec()).equals(index));
        if (rebuilding) {
            return "the index is being rebuilt, and only the one that is searched was repaired";
        }
        return caughtUp ? null : "the jobs that write to the target are behind";
    }

    public List<String> clear(Load load, DriftWarnings warnings, List<TableRequest> repaired) {
        try (SourceReader reader = new SourceReader(sources.reads(load.instance()))) {
            return warnings.clear(repaired, reader);
        }
    }
}
