package io.duckula.engine;

import io.duckula.common.Installation;
import io.duckula.common.deadletter.DeadLetters;
import io.duckula.common.job.JobHistory;
import io.duckula.common.job.JobStatus;
import io.duckula.common.job.StoredJob;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.request.RequestStatus;
import io.duckula.common.rule.NameCase;
import io.duckula.common.secret.Secrets;
import io.duckula.common.source.Retention;
import io.duckula.common.source.SourceConnector;
import io.duckula.common.source.catalog.MetadataReader;
import io.duckula.common.spec.IndexSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.ParsedSpec;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecParser;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.spec.SpecStore.Snapshot;
import io.duckula.common.spec.TaskSpec;
import io.duckula.common.zk.KeyHandover;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.engine.assembly.Requester;
import io.duckula.engine.backup.Backup;
import io.duckula.engine.backup.Restore;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.preflight.ServerTimeZone;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Every operation on specs and jobs. Commands, pages and the API all start here. An operation that has steps or options of its own
 * is returned as an object, for one thread; the engine itself is safe from any.
 *
 * <p>A method that is given the key or id of a spec that does not exist throws {@link InvalidInputException}.
 */
public final class Engine {
    private final EngineContext context;

    public Engine(SpecStore specs, Plugins plugins, Installation installation) {
        this(new EngineContext(specs, plugins, installation));
    }

    private Engine(EngineContext context) {
        this.context = context;
    }

    /** The engine of an installation, with its plugins and those that the specs register. The session stays the caller's. */
    public static Engine open(ZooKeeperSession session, Installation installation, Map<String, String> environment) {
        SpecStore specs = new SpecStore(session, new Secrets(environment, installation.data()));
        new KeyHandover(session, specs.secrets()).catchUp();
        return new Engine(specs, Plugins.load(installation, specs), installation);
    }

    /** This engine as it would be if the documents were stored, for checks that must store nothing. */
    public Engine assuming(Collection<SpecDocument> documents) {
        return new Engine(context.assuming(documents));
    }

    /** The same for the specs in a text. Throws {@link RefusedException} if it is malformed. */
    public Engine assuming(SpecText text) {
        SpecParser parsed = SpecText.parse(List.of(text), specs().secrets());
        RefusedException.throwIfAny(parsed.faults());
        return assuming(parsed.drafts().stream().map(ParsedSpec::document).toList());
    }

    public SpecStore specs() {
        return context.specs();
    }

    public Plugins plugins() {
        return context.plugins();
    }

    public Installation installation() {
        return context.installation();
    }

    public Apply apply() {
        return new Apply(context, true);
    }

    /** One spec, in the form that may be shown and applied again. */
    public SpecDocument get(SpecKey key) {
        return specs().document(key);
    }

    /** The specs of a kind, sorted by id. */
    public List<SpecDocument> list(Kind kind) {
        return specs().keys(kind).stream()
                .map(specs()::find)
                .filter(Objects::nonNull)
                .toList();
    }

    /** Deletes a spec with its state, unless another spec refers to it, or it is started or running. */
    public void delete(SpecKey key) {
        delete(key, stored -> {});
    }

    /** The same, unless {@code precondition} throws. No spec changes between what it is shown and the deletion. */
    public void delete(SpecKey key, Consumer<Snapshot> precondition) {
        new Delete(context).run(key, false, precondition);
    }

    /** As {@link #delete(SpecKey)}, without asking a task's source to drop what the task has made there. */
    public void deleteKeepingSlot(SpecKey key) {
        new Delete(context).run(key, true, stored -> {});
    }

    /** The log that its source keeps for each task that has a slot. A source that cannot be asked is left out. */
    public Map<SpecKey, Retention> retention() {
        Map<SpecKey, Retention> all = new HashMap<>();
        Set<String> unreachable = new HashSet<>();
        for (TaskSpec task : specs().readable(TaskSpec.class)) {
            try {
                if (!unreachable.contains(task.instance())) {
                    context.stream(task, specs().get(InstanceSpec.class, task.instance()))
                            .retention()
                            .ifPresent(kept -> all.put(task.key(), kept));
                }
            } catch (DuckulaException e) {
                unreachable.add(task.instance());
            }
        }
        return all;
    }

    public Preview preview(SpecKey key) {
        return new Preview(key, context);
    }

    /** Has this process, which is to run for long, take part in any rotation of the secret key. */
    public void followKeyRotations() {
        new KeyHandover(context.session(), specs().secrets()).follow();
    }

    public RowInspection inspect(SpecKey job) {
        return new RowInspection(existing(job), context);
    }

    public Backup backup() {
        return new Backup(context);
    }

    public Restore restore() {
        return new Restore(context);
    }

    /** As {@code run} of {@link #apply}, and then deletes every other spec. */
    public Prune prune() {
        return new Prune(context);
    }

    /** What has happened to a job, with its loads and repairs, newest first. */
    public JobHistory events(SpecKey job) {
        StoredJob stored = job(job);
        return stored.history().with(stored.requests().all());
    }

    public Check check() {
        return new Check(context);
    }

    /** The status of every job that has a spec, sorted by kind and id. */
    public List<JobStatus> status() {
        return specs().jobs().stream().map(this::statusOrFailure).toList();
    }

    /** One job's damaged node must not hide the other jobs. */
    private JobStatus statusOrFailure(SpecKey key) {
        try {
            return context.job(key).status();
        } catch (FatalException unreadable) {
            return JobStatus.unknown(key.kind().label(), key.id(), unreadable);
        }
    }

    /** One job's status, warnings, state and lock. */
    public StoredJob job(SpecKey key) {
        return context.job(existing(key));
    }

    public Run run(SpecKey job) {
        return new Run(existing(job), context);
    }

    public TaskHistory history(String task) {
        return new TaskHistory(task, context);
    }

    /** Connects to the target of a task or a dump, and refuses one that cannot be read back. */
    public Verify verify(SpecKey job) {
        return new Verify(existing(job), context);
    }

    /** What waits for the requests of one command; {@code progress} is shown each of them several times a second. */
    public Requester requester(Consumer<RequestStatus> progress) {
        return new Requester(context, request -> progress.accept(RequestStatus.of(request)));
    }

    public JobRequests requests(SpecKey job) {
        return new JobRequests(existing(job), context);
    }

    public VerifyHistory verifyHistory(String dump) {
        return new VerifyHistory(context.session(), dump);
    }

    public Resync resync(SpecKey job) {
        return new Resync(existing(job), context);
    }

    public Reindex reindex(String index) {
        return new Reindex(index, context);
    }

    public IndexAliases aliases(String index) {
        return new IndexAliases(index, context);
    }

    /** Reads the index's tables from its instances, and leaves the target alone. The index need not be stored. */
    public IndexMapping mapping(IndexSpec index) {
        return IndexMapping.generate(index.withCase(nameCase(index.instances())), context);
    }

    /** As {@link EngineContext#nameCase}. */
    public NameCase nameCase(List<String> instances) {
        return context.nameCase(instances.stream()
                .map(id -> specs().get(InstanceSpec.class, id))
                .toList());
    }

    public DeadLetters deadLetters(SpecKey job) {
        specs().requireJob(job);
        return new DeadLetters(context.session(), job.kind().label(), job.id());
    }

    /** Masks what an earlier release parked, also for the jobs that are not started again and so never do it themselves. */
    public void maskDeadLetters() {
        DeadLetterMigration.run(context);
    }

    /** Connects to an instance, to list its databases and tables. The caller closes the result. */
    public MetadataReader metadata(String instance) {
        return context.source(specs().get(InstanceSpec.class, instance)).metadata();
    }

    /** Stores the time zone of an instance's server in its spec, unless that has one. */
    public void adoptTimeZone(String instance) {
        ServerTimeZone.adopt(instance, context);
    }

    /** Whether an instance's log can be had as files. */
    public boolean hasLogFiles(String instance) {
        SpecDocument document = specs().find(new SpecKey(Kind.INSTANCE, instance));
        String type = document == null
                ? ""
                : document.members()
                        .getOrDefault("type", InstanceSpec.DEFAULT_TYPE)
                        .toString();
        return SourceConnector.ofScheme(type)
                .flatMap(connector -> connector.logFiles(installation()))
                .isPresent();
    }

    public BinlogFiles binlogs(String instance) {
        return new BinlogFiles(instance, context);
    }

    private SpecKey existing(SpecKey job) {
        specs().requireJob(job);
        return job;
    }

    public PluginFiles pluginFiles() {
        return new PluginFiles(context);
    }
}
