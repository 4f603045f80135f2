package io.duckula.engine.assembly;

import static java.util.Objects.requireNonNull;

import io.duckula.common.deadletter.DeadLetters;
import io.duckula.common.index.DeclaredIndex;
import io.duckula.common.index.JobIndexes;
import io.duckula.common.job.Destination;
import io.duckula.common.job.JobContext;
import io.duckula.common.job.JobDefinition;
import io.duckula.common.job.Source;
import io.duckula.common.legacy.LegacyValues;
import io.duckula.common.pipeline.PluginCalls;
import io.duckula.common.pipeline.Route;
import io.duckula.common.source.TaskStream;
import io.duckula.common.source.read.SqlQueries;
import io.duckula.common.spec.ConsumerSpec;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.OfflineSpec;
import io.duckula.common.spec.SerializerChoice;
import io.duckula.common.spec.Spec;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.TaskSpec;
import io.duckula.consumer.ConsumerSource;
import io.duckula.consumer.RecordDecoder;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.config.JobConfig;
import io.duckula.engine.preflight.Preflight;
import io.duckula.engine.preflight.ServerTimeZone;
import io.duckula.engine.transform.DeadLetterMasks;
import io.duckula.engine.transform.HashKey;
import io.duckula.engine.transform.Transforms;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.receiver.ReceiverPlugin;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job as its stored specs define it at the moment of construction. */
public final class StoredJobDefinition implements JobDefinition {
    private final EngineContext engine;
    private final SpecKey key;
    private final Map<SpecKey, Spec> used;
    private final JobConfig config;
    private final JobIndexes indexes;
    private final HashKey hashKey;
    private final Preflight preflight;
    private int checkedVersion;

    public StoredJobDefinition(SpecKey key, EngineContext engine) {
        this(key, engine, Map.of());
    }

    /** {@code items} are set in each of the job's rules. */
    public StoredJobDefinition(SpecKey key, EngineContext engine, Map<String, String> items) {
        this.engine = engine;
        this.key = key;
        this.hashKey = new HashKey(engine.specs());
        Optional.ofNullable(engine.config(key).instance())
                .ifPresent(instance -> ServerTimeZone.adopt(instance.id(), engine));
        this.checkedVersion = engine.specs().version();
        this.used = engine.specs().withReferences(key);
        this.config = JobConfig.of(key, used).withItems(items);
        this.indexes = new JobIndexes(
                engine.specs(), config.rules(), config.middleware().id());
        this.preflight = new Preflight((JobSpec) requireNonNull(used.get(key)), config, engine);
    }

    @Override
    public Source<?> source(JobContext context) {
        Spec spec = used.get(key);
        letters(context).maskStored();
        preflight.requireSource();
        if (key.kind() == Kind.TASK || key.kind() == Kind.CONSUMER) {
            FilterEdits.announce(key, config, context);
        }
        if (spec instanceof ConsumerSpec consumer) {
            MiddlewareSpec kafka = JobConfig.find(used, MiddlewareSpec.class, consumer.source());
            return new ConsumerSource(
                    consumer,
                    kafka.options(),
                    Consumers.upstreamTasks(consumer, kafka, engine).isEmpty(),
                    decoder(context),
                    config.parksBadRows() ? letters(context) : null,
                    context);
        }
        if (spec instanceof DumpSpec dump) {
            return new Dumps(engine).source(dump, config, context);
        }
        TaskSpec task = JobConfig.find(used, TaskSpec.class, config.owner().id());
        TaskStream stream = engine.stream(task, requireNonNull(config.instance()));
        return spec instanceof OfflineSpec offline ? stream.replay(offline, context) : stream.open(context);
    }

    @Override
    public Destination destination() {
        Destination destination = withLookups(target());
        return config.parksBadRows()
                ? context -> destination.open(context).parking(letters(context)::park)
                : destination;
    }

    /** An offline job's changes go to a log as they are, marked for its readers to look up. */
    private Destination withLookups(Destination target) {
        if (key.kind() == Kind.CONSUMER) {
            return rereading().inOrder(target);
        }
        return key.kind() == Kind.OFFLINE && rereading().isKeyed()
                ? rereading().outOfTurn(target, "run offline")
                : target;
    }

    /** The job's plugins behind its preflight, without look-ups and without a place for bad rows. */
    public Destination target() {
        MiddlewareSpec middleware = config.middleware();
        ReceiverPlugin receiver = indexes.bind(engine.plugins().receiver(middleware.type()), config.instanceId());
        SerializerChoice format = SerializerChoice.sentTo(receiver.payload(), config.serializer());
        Destination receiving = indexes.announcing(
                format == null
                        ? Destination.of(receiver, middleware.options())
                        : Destination.of(
                                receiver,
                                middleware.options(),
                                engine.plugins().serializer(format.name()),
                                format.options()));
        Destination transforming = transforms().before(receiving);
        Destination target = context -> {
            preflight.requireSource();
            Route route = transforming.open(context);
            try {
                return route.validating(preflight.admit(context));
            } catch (RuntimeException e) {
                PluginCalls.run(route.receiver(), route.receiver()::close);
                Transforms.close(route.transformers());
                throw e;
            }
        };
        return config.legacyValues() ? context -> target.open(context).followedBy(new LegacyValues()) : target;
    }

    @Override
    public @Nullable SqlQueries openQueries() {
        return engine.queries(config.instance());
    }

    @Override
    public boolean isCurrent() {
        int version = engine.specs().version();
        if (version != checkedVersion
                && (engine.specs().find(key) == null
                        || !engine.specs().withReferences(key).equals(used)
                        || !indexes.isCurrent())) {
            return false;
        }
        checkedVersion = version;
        return true;
    }

    /** For a command that changes the job's state before it opens the target. */
    public void requireSource() {
        preflight.requireSource();
    }

    public JobConfig config() {
        return config;
    }

    public List<DeclaredIndex> indexes() {
        return indexes.all();
    }

    public Transforms transforms() {
        return new Transforms(
                config, indexes.all().stream().map(DeclaredIndex::spec).toList(), engine.plugins(), hashKey);
    }

    public Rereading rereading() {
        return new Rereading(config, engine);
    }

    /** {@code context} answers the queries of the filters that a letter passes before it is stored. */
    public DeadLetters letters(PluginContext context) {
        return new DeadLetters(
                engine.session(),
                key.kind().label(),
                key.id(),
                new DeadLetterMasks(transforms(), engine.specs().secrets(), context));
    }

    /** Only for a consumer. */
    public RecordDecoder decoder(PluginContext context) {
        return Consumers.decoder(
                JobConfig.find(used, ConsumerSpec.class, key.id()), config.instance(), engine, context);
    }
}
