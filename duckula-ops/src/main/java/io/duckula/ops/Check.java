package io.duckula.ops;

import io.duckula.common.Installation;
import io.duckula.common.index.DeclaredIndex;
import io.duckula.common.index.IndexStore;
import io.duckula.common.index.JobIndexes;
import io.duckula.common.job.StoredJob;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.rule.Rules;
import io.duckula.common.spec.ConsumerSpec;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.IndexSpec;
import io.duckula.common.spec.InstanceSpec;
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
import io.duckula.ops.wiring.Consumers;
import io.duckula.ops.wiring.Delivery;
import io.duckula.ops.wiring.Dumps;
import io.duckula.ops.wiring.JobSources;
import io.duckula.ops.wiring.TransformPreflight;
import io.duckula.ops.wiring.Transforms;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.change.Table;
import io.duckula.task.binlog.FileBinlog;
import io.duckula.task.binlog.Scratch;
import io.duckula.task.history.Checkpoint;
import io.duckula.task.source.SourceCheck;
import java.util.ArrayList;
import java.util.List;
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
        Spec spec = specs.get(key);
        if (spec instanceof InstanceSpec instance) {
            return SourceCheck.run(instance.settings(), null, null, scratch).findings();
        }
        if (spec instanceof PluginSpec) {
            return PluginChecks.describe(key.id(), plugins);
        }
        if (spec instanceof ConsumerSpec consumer) {
            return consumer(consumer);
        }
        if (spec instanceof DumpSpec) {
            return dump(Delivery.of(key, specs.withReferences(key)));
        }
        if (spec instanceof MiddlewareSpec middleware) {
            return target(middleware.id());
        }
        if (spec instanceof IndexSpec index) {
            return index(index);
        }
        return spec instanceof OfflineSpec offline ? offline(offline) : task((TaskSpec) spec);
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

    private List<Finding> task(TaskSpec task) {
        Checkpoint checkpoint = Checkpoint.read(new StoredJob(session, Kind.TASK.label(), task.id()).readOnlyStore());
        SourceCheck source = SourceCheck.run(
                specs.get(InstanceSpec.class, task.instance()).settings(), sources.start(task), checkpoint, scratch);
        return Stream.concat(
                        source.findings().stream(),
                        target(Delivery.of(task.key(), specs.withReferences(task.key())), source.tables()).stream())
                .toList();
    }

    private List<Finding> consumer(ConsumerSpec consumer) {
        List<Finding> findings = new ArrayList<>();
        try {
            findings.addAll(ConsumerCheck.run(
                    consumer,
                    specs.get(MiddlewareSpec.class, consumer.source()).options(),
                    new StoredJob(session, Kind.CONSUMER.label(), consumer.id()).readOnlyStore()));
        } catch (DuckulaException e) {
            findings.add(Finding.error(e));
        }
        Delivery delivery = Delivery.of(consumer.key(), specs.withReferences(consumer.key()));
        List<Table> tables = Consumers.checkInstance(consumer, delivery.instance(), sources, findings);
        findings.addAll(target(delivery, tables));
        return findings;
    }

    private List<Finding> dump(Delivery delivery) {
        List<Finding> findings = new ArrayList<>();
        List<Table> tables = new Dumps(session, specs, sources, plugins).check(delivery, findings);
        findings.addAll(target(delivery, tables));
        return findings;
    }

    private List<Finding> offline(OfflineSpec offline) {
        List<Finding> findings = new ArrayList<>();
        try {
            FileBinlog files = new FileBinlog(offline.files(), scratch);
            files.fileEnds().forEach(end -> files.startOf(end.file()));
            findings.add(Finding.ok("Every binlog file can be opened on this machine."));
        } catch (DuckulaException e) {
            findings.add(Finding.error(e));
        }
        findings.addAll(target(specs.get(TaskSpec.class, offline.task()).middleware()));
        return findings;
    }

    private List<Finding> target(String id) {
        return target(id, Rules.parse(""), "", List.of());
    }

    private List<Finding> target(Delivery delivery, List<Table> tables) {
        String id = delivery.middleware().id();
        List<IndexSpec> indexes = new JobIndexes(specs, delivery.rules(), id)
                .all().stream().map(DeclaredIndex::spec).toList();
        TransformPreflight filtered =
                TransformPreflight.run(new Transforms(delivery, indexes, plugins), tables, sources);
        return Stream.concat(
                        filtered.findings().stream(),
                        target(id, delivery.rules(), delivery.instanceId(), filtered.tables()).stream())
                .toList();
    }

    private List<Finding> target(String id, Rules rules, String instance, List<Table> tables) {
        try {
            MiddlewareSpec middleware = specs.get(MiddlewareSpec.class, id);
            return new JobIndexes(specs, rules, id)
                    .bind(plugins.receiver(middleware.type()), instance)
                    .check(middleware.options(), tables);
        } catch (DuckulaException e) {
            return List.of(Finding.error(e));
        }
    }
}
