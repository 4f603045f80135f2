package io.duckula.engine;

import static java.util.Objects.requireNonNull;

import io.duckula.common.job.JobStore;
import io.duckula.common.spec.ConsumerSpec;
import io.duckula.common.spec.IndexSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.OfflineSpec;
import io.duckula.common.spec.PluginSpec;
import io.duckula.common.spec.Spec;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.TaskSpec;
import io.duckula.consumer.ConsumerCheck;
import io.duckula.engine.assembly.Dumps;
import io.duckula.engine.code.OperationCodes;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.config.JobConfig;
import io.duckula.engine.job.Consumers;
import io.duckula.engine.preflight.Preflight;
import io.duckula.engine.preflight.ServerTimeZone;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.Place;
import io.duckula.plugin.RetriableException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The preflight of a spec against the real source and target. It changes nothing. */
public final class Check {
    private final EngineContext engine;

    Check(EngineContext engine) {
        this.engine = engine;
    }

    /**
     * All that was found, good and bad.
     *
     * @throws InvalidInputException if there is no such spec
     */
    public List<Finding> run(SpecKey key) {
        return run(key, true);
    }

    /** As {@link #run(SpecKey)}; {@code indexesExist} is false for a job that is to be applied together with its indexes. */
    public List<Finding> run(SpecKey key, boolean indexesExist) {
        Spec spec = engine.specs().get(key);
        List<Finding> findings = new ArrayList<>();
        if (spec instanceof InstanceSpec instance) {
            findings.addAll(engine.source(withZone(instance, findings)).check());
        } else if (spec instanceof PluginSpec) {
            findings.addAll(PluginChecks.describe(key.id(), engine.plugins()));
        } else if (spec instanceof MiddlewareSpec middleware) {
            findings.addAll(Finding.attempt(
                    () -> engine.plugins().receiver(middleware.type()).check(middleware.options(), List.of())));
        } else if (spec instanceof IndexSpec index) {
            findings.addAll(Finding.attempt(() -> index(index)));
        } else {
            findings.addAll(Finding.attempt(() -> source((JobSpec) spec)));
            findings.addAll(Finding.attempt(() -> Preflight.of(key, engine).findings(indexesExist)));
        }
        Set<String> seen = new HashSet<>();
        return findings.stream().filter(finding -> seen.add(finding.message())).toList();
    }

    /** For each job its errors, or else one line that says it would run; then what is left to do after an upgrade. */
    public List<Finding> all() {
        List<Finding> all = new ArrayList<>();
        for (SpecKey key : engine.specs().jobs()) {
            List<Finding> findings = new ArrayList<>(Finding.attempt(() -> run(key)));
            findings.removeIf(finding -> !finding.isError() && !Preflight.mayLeak(finding));
            if (findings.stream().noneMatch(Finding::isError)) {
                findings.add(Finding.ok("It would run."));
            }
            if (engine.specs().isMigrated(key)) {
                findings.add(Finding.warning(
                        OperationCodes.HASH_RENAMED,
                        "Its mask hash is now called sha256, and gives the same values as before.",
                        "Once it runs on this release, write sha256 in its file too, and apply that."));
            }
            findings.forEach(finding -> all.add(
                    finding.at(Place.of("", 0, key.toString(), finding.place().member()))));
        }
        engine.session().whyOpen().ifPresent(all::add);
        return all;
    }

    /** A server that cannot be asked is reported by the check that follows. */
    private InstanceSpec withZone(InstanceSpec instance, List<Finding> findings) {
        try {
            return ServerTimeZone.preview(instance.id(), engine);
        } catch (RetriableException outage) {
            return instance;
        } catch (DuckulaException e) {
            findings.add(Finding.error(e));
            return instance;
        }
    }

    /** What a job's source checks by itself when it starts, and what else an operator should know of it. */
    private List<Finding> source(JobSpec job) {
        List<Finding> findings = new ArrayList<>();
        JobConfig config = engine.config(job.key());
        InstanceSpec given = config.instance();
        InstanceSpec instance = given == null ? null : withZone(given, findings);

        if (job instanceof TaskSpec task) {
            findings.addAll(engine.stream(task, requireNonNull(instance)).check());
        } else if (job instanceof ConsumerSpec consumer) {
            MiddlewareSpec kafka = engine.specs().get(MiddlewareSpec.class, consumer.source());
            JobStore stored = engine.job(job.key()).readOnlyStore();
            findings.addAll(Finding.attempt(() -> ConsumerCheck.run(consumer, kafka.options(), stored)));
            findings.addAll(Consumers.checkInstance(consumer, instance, engine));
        } else if (job instanceof OfflineSpec offline) {
            engine.logFiles(requireNonNull(instance)).check(offline.files());
            findings.add(Finding.ok("Every binlog file can be opened on this machine."));
        } else {
            findings.addAll(Dumps.check(config, engine));
        }
        return findings;
    }

    private List<Finding> index(IndexSpec index) {
        IndexPlan plan = IndexPlan.of(index, engine);
        List<Finding> findings = new ArrayList<>(plan.check());
        if (!plan.exists()) {
            findings.add(Finding.error(
                    OperationCodes.INDEX_NOT_CREATED,
                    "The index " + index.id() + " does not exist.",
                    "Apply its spec again, and run a dump."));
        }
        return findings;
    }
}
