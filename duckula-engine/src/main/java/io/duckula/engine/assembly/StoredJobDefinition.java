package io.duckula.engine.assembly;

import static java.util.Objects.requireNonNull;

import io.duckula.common.filter.Filter;
import io.duckula.common.job.CommittingTarget;
import io.duckula.common.job.Contender;
import io.duckula.common.job.Destination;
import io.duckula.common.job.JobContext;
import io.duckula.common.job.JobDefinition;
import io.duckula.common.job.NoStream;
import io.duckula.common.job.Repairs;
import io.duckula.common.job.Source;
import io.duckula.common.legacy.LegacyValues;
import io.duckula.common.pipeline.PluginCalls;
import io.duckula.common.pipeline.Route;
import io.duckula.common.source.read.SqlQueries;
import io.duckula.common.spec.ConsumerSpec;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.OfflineSpec;
import io.duckula.common.spec.SerializerChoice;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.TaskSpec;
import io.duckula.consumer.ConsumerSource;
import io.duckula.engine.code.OperationCodes;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.engine.preflight.Preflight;
import io.duckula.engine.preflight.ServerTimeZone;
import io.duckula.engine.repair.DumpOwners;
import io.duckula.engine.repair.JobRepairs;
import io.duckula.engine.repair.RunMode;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.Options;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Template;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.receiver.TargetKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A job as its stored specs define it at the moment of construction. */
public final class StoredJobDefinition implements JobDefinition {
    private final EngineContext engine;
    private final ResolvedJob job;
    private final Map<String, String> items;
    private final RunMode mode;
    private final @Nullable String request;
    private final Preflight preflight;
    private final List<SpecKey> writersBeside;
    private final boolean waitsForCommits;
    private final List<Filter> queriesOfConsumers;
    private int checkedVersion;

    /** {@code items} are set in each of the job's rules. */
    public StoredJobDefinition(SpecKey key, EngineContext engine, Map<String, String> items, RunMode mode) {
        this.engine = engine;
        this.items = items;
        this.mode = mode;
        this.request = mode.request();
        Optional.ofNullable(engine.config(key).instance())
                .ifPresent(instance -> ServerTimeZone.adopt(instance.id(), engine));
        this.checkedVersion = engine.specs().version();
        this.job = ResolvedJob.of(key, engine, items);
        this.preflight = new Preflight(job.spec(), job.config(), engine);
        this.writersBeside = writersBeside();
        this.waitsForCommits = waitsForCommits();
        this.queriesOfConsumers = job.queriesOfConsumers();
    }

    /** The transactions of a task that delivers at least once only serve its fence, so a consumer need not wait for them. */
    private boolean waitsForCommits() {
        List<ResolvedJob> upstream = job.upstream();
        return upstream.isEmpty() || upstream.stream().anyMatch(task -> ((TaskSpec) task.spec()).exactlyOnce());
    }

    /** The other jobs that decide how this one works: a consumer's upstream tasks, and those that may do a dump's work. */
    private List<SpecKey> writersBeside() {
        return (isDumpLeftToOwners() ? DumpOwners.candidates(job) : job.upstream())
                .stream().map(ResolvedJob::key).toList();
    }

    /** Where the target has versions, a dump's rows cannot overwrite later ones, whoever sends them. But a document that a dump
     * has yet to write would be missed by the search that follows a cascade.
     */
    private boolean isDumpLeftToOwners() {
        return job.key().kind() == Kind.DUMP
                && (job.config().targetKind(engine.plugins()) != TargetKind.VERSIONED
                        || !job.embeds().isEmpty());
    }

    @Override
    public Repairs repairs(JobContext context) {
        if (job.key().kind() == Kind.OFFLINE && job.config().targetKind(engine.plugins()) == TargetKind.KEYED) {
            return new TaskPause(engine.job(job.config().owner()), context);
        }
        if (job.streams() || request != null) {
            return new JobRepairs(job, context, mode);
        }
        return job.key().kind() == Kind.DUMP ? JobRepairs.ofDump(job, context) : Repairs.NONE;
    }

    @Override
    public Source<?> source(JobContext context) {
        job.letters(context).maskStored();
        preflight.requireSource();
        if (job.streams()) {
            FilterEdits.announce(job.key(), job.config(), context);
        }
        if (request != null) {
            return new NoStream(() -> fixPosition(context));
        }
        if (job.spec() instanceof ConsumerSpec consumer) {
            return new ConsumerSource(
                    consumer,
                    job.kafka().options(),
                    waitsForCommits,
                    job.decoder(context),
                    job.config().parksBadRows() ? job.letters(context) : null,
                    context);
        }
        if (job.spec() instanceof DumpSpec) {
            return Dumps.source(job, items, isDumpLeftToOwners() ? DumpOwners.shares(job) : List.of(), context);
        }
        return job.spec() instanceof OfflineSpec offline
                ? job.stream().replay(offline, context)
                : job.stream(queriesOfConsumers).open(context);
    }

    /** A task that has never run must start no later than the rows that are read for it. A start that is not known yet is its spec's choice. */
    private void fixPosition(JobContext context) {
        if (job.key().kind() == Kind.TASK && job.stream().position() == null) {
            try (Source<?> source = job.stream().open(context)) {
                source.prepare();
            } catch (InvalidInputException unknownStart) {
                LoggerFactory.getLogger(StoredJobDefinition.class)
                        .warn("{} has no position yet. {}", job.key(), unknownStart.problem());
            }
        }
    }

    @Override
    public Destination destination() {
        Destination destination = new Rereading(job).around(target());
        return job.config().parksBadRows()
                ? context -> destination.open(context).parking(job.letters(context)::park)
                : destination;
    }

    @Override
    public @Nullable CommittingTarget exactlyOnce() {
        return job.exactlyOnce();
    }

    /** The job's plugins behind its preflight, without look-ups and without a place for bad rows. */
    private Destination target() {
        ReceiverPlugin receiver = job.target().writer(job.spec(), engine);
        Options options = job.target().options();
        SerializerChoice format =
                SerializerChoice.sentTo(receiver.payload(), job.config().serializer());
        Destination receiving = job.indexes()
                .announcing(
                        format == null
                                ? Destination.of(receiver, options)
                                : Destination.of(
                                        receiver,
                                        options,
                                        engine.plugins().serializer(format.name()),
                                        format.options()));
        Destination transforming = job.transforms().before(receiving);
        Destination target = context -> {
            preflight.requireSource();
            Route route = transforming.open(context);
            try {
                // Its session is registered by now, so a task that this misses will find that session, and end it.
                if (isDumpLeftToOwners() && !writersBeside().equals(writersBeside)) {
                    throw new RetriableException(
                            OperationCodes.DUMP_BLOCKED,
                            "A job that writes the same tables has just been declared.",
                            "The dump restarts by itself.");
                }
                Route admitted = route.validating(preflight.admit(context));
                if (job.key().kind() == Kind.TASK) {
                    PluginCalls.run(route.receiver(), () -> route.receiver().prepare(rulesToPrepare()));
                }
                return admitted;
            } catch (RuntimeException e) {
                route.close();
                throw e;
            }
        };
        return job.config().legacyValues() ? context -> target.open(context).followedBy(new LegacyValues()) : target;
    }

    /** A topic that a template gives is made with its first row, unless a consumer needs it sooner. */
    private List<Rule> rulesToPrepare() {
        List<Rule> rules = new ArrayList<>(job.config().rules().all());
        for (Rule rule : job.config().rules().all()) {
            if (rule.items().getOrDefault("topic", "").contains("{")
                    && job.config().targetKind(engine.plugins()) == TargetKind.LOG) {
                job.consumers()
                        .map(consumer -> ((ConsumerSpec) consumer.spec()).topic())
                        .filter(Template.parse(requireNonNull(rule.item("topic")))::mayGive)
                        .forEach(topic -> {
                            Map<String, String> named = new HashMap<>(rule.items());
                            named.put("topic", topic);
                            rules.add(Rule.of(named));
                        });
            }
        }
        return rules;
    }

    @Override
    public @Nullable SqlQueries openQueries() {
        return engine.queries(job.config().instance());
    }

    /** A command gives the lock up to the job itself, which goes on with its request. */
    @Override
    public boolean isCurrent() {
        if (!Objects.equals(request, mode.request())
                || (mode.isCommand()
                        && job.streams()
                        && engine.job(job.key()).processes().stream().anyMatch(Contender::runsTheJob))) {
            return false;
        }
        int version = engine.specs().version();
        if (version != checkedVersion
                && (engine.specs().find(job.key()) == null
                        || !engine.specs().withReferences(job.key()).equals(job.used())
                        || !job.indexes().isCurrent()
                        || waitsForCommits() != waitsForCommits
                        || !job.queriesOfConsumers().equals(queriesOfConsumers)
                        || !writersBeside().equals(writersBeside))) {
            return false;
        }
        checkedVersion = version;
        return true;
    }
}
