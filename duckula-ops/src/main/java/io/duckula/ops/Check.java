package io.duckula.ops;

import static java.util.Objects.requireNonNull;

import io.duckula.common.Installation;
import io.duckula.common.index.IndexStore;
import io.duckula.common.job.JobStore;
import io.duckula.common.job.StoredJob;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.spec.ConsumerSpec;
import io.duckula.common.spec.IndexSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.OfflineSpec;
import io.duckula.common.spec.PluginSpec;
import io.duckula.common.spec.Spec;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.spec.TaskSpec;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.consumer.ConsumerCheck;
import io.duckula.ops.code.OperationCodes;
import io.duckula.ops.delivery.Delivery;
import io.duckula.ops.preflight.Preflight;
import io.duckula.ops.preflight.ServerTimeZone;
import io.duckula.ops.wiring.Consumers;
import io.duckula.ops.wiring.Dumps;
import io.duckula.ops.wiring.JobSources;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.Place;
import io.duckula.plugin.RetriableException;
import io.duckula.task.binlog.FileBinlog;
import io.duckula.task.binlog.Scratch;
import io.duckula.task.history.Checkpoint;
import io.duckula.task.source.SourceCheck;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The preflight of a spec against the real source and target. It changes nothing. */
public final class Check {
    private final ZooKeeperSession session;
    private final SpecStore specs;
    private final Plugins plugins;
    private final Scratch scratch;
    private final JobSources sources;

    public Check(ZooKeeperSession session, SpecStore specs, Plugins plugins, Installation installation) {
        this.session = session;
        this.specs = specs;
        this.plugins = plugins;
        this.sources = new JobSources(session, specs, installation);
        this.scratch = Scratch.of(installation);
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
        Spec spec = specs.get(key);
        List<Finding> findings = new ArrayList<>();
        if (spec instanceof InstanceSpec instance) {
            findings.addAll(SourceCheck.run(withZone(instance, findings).settings(), null, null, scratch)
                    .findings());
        } else if (spec instanceof PluginSpec) {
            findings.addAll(PluginChecks.describe(key.id(), plugins));
        } else if (spec instanceof MiddlewareSpec middleware) {
            attempt(findings, () -> plugins.receiver(middleware.type()).check(middleware.options(), List.of()));
        } else if (spec instanceof IndexSpec index) {
            findings.addAll(index(index));
        } else {
            attempt(findings, () -> source((JobSpec) spec));
            attempt(findings, () -> Preflight.of(key, specs, plugins).findings(indexesExist));
        }
        Set<String> seen = new HashSet<>();
        return findings.stream().filter(finding -> seen.add(finding.message())).toList();
    }

    /** For each job its errors, or else one line that says it would run; then what is left to do after an upgrade. */
    public List<Finding> all() {
        List<Finding> all = new ArrayList<>();
        for (SpecKey key : Stream.of(Kind.values())
                .filter(Kind::isJob)
                .flatMap(kind -> specs.keys(kind).stream())
                .toList()) {
            List<Finding> findings = new ArrayList<>();
            attempt(findings, () -> run(key));
            findings.removeIf(finding -> !Preflight.isError(finding) && !Preflight.mayLeak(finding));
            if (findings.stream().noneMatch(Preflight::isError)) {
                findings.add(Finding.ok("It would run."));
            }
            if (specs.isMigrated(key)) {
                findings.add(Finding.warning(
                        OperationCodes.HASH_RENAMED,
                        "Its mask hash is now called sha256, and gives the same values as before.",
                        "Once it runs on this release, write sha256 in its file too, and apply that."));
            }
            findings.forEach(finding -> all.add(
                    finding.at(Place.of("", 0, key.toString(), finding.place().member()))));
        }
        session.whyOpen().ifPresent(all::add);
        return all;
    }

    private static void attempt(List<Finding> findings, Supplier<List<Finding>> check) {
        try {
            findings.addAll(check.get());
        } catch (DuckulaException e) {
            findings.add(Finding.error(e));
        }
    }

    /** A server that cannot be asked is reported by the check that follows. */
    private InstanceSpec withZone(InstanceSpec instance, List<Finding> findings) {
        try {
            return ServerTimeZone.preview(instance.id(), specs);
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
        Delivery delivery = Delivery.of(job.key(), specs.withReferences(job.key()));
        InstanceSpec given = delivery.instance();
        InstanceSpec instance = given == null ? null : withZone(given, findings);
        JobStore store = new StoredJob(session, job.kind().label(), job.id()).readOnlyStore();
        if (job instanceof TaskSpec task) {
            findings.addAll(SourceCheck.run(
                            requireNonNull(instance).settings(), sources.start(task), Checkpoint.read(store), scratch)
                    .findings());
        } else if (job instanceof ConsumerSpec consumer) {
            attempt(
                    findings,
                    () -> ConsumerCheck.run(
                            consumer,
                            specs.get(MiddlewareSpec.class, consumer.source()).options(),
                            store));
            findings.addAll(Consumers.checkInstance(consumer, instance, sources));
        } else if (job instanceof OfflineSpec offline) {
            FileBinlog files = new FileBinlog(offline.files(), scratch);
            files.fileEnds().forEach(end -> files.startOf(end.file()));
            findings.add(Finding.ok("Every binlog file can be opened on this machine."));
        } else {
            new Dumps(session, specs, sources, plugins).check(delivery, findings);
        }
        return findings;
    }

    private List<Finding> index(IndexSpec index) {
        try {
            IndexPlan plan = new IndexPlan(
                    new IndexStore(specs).declared(index),
                    specs.get(MiddlewareSpec.class, index.middleware()),
                    index.instances().stream()
                            .map(id -> specs.get(InstanceSpec.class, id))
                            .toList(),
                    plugins);
            List<Finding> findings = new ArrayList<>(plan.check());
            if (!plan.exists()) {
                findings.add(Finding.error(
                        OperationCodes.INDEX_NOT_CREATED,
                        "The index " + index.id() + " does not exist.",
                        "Apply its spec again, and run a dump."));
            }
            return findings;
        } catch (DuckulaException e) {
            return List.of(Finding.error(e));
        }
    }
}
