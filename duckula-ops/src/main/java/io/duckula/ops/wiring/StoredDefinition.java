package io.duckula.ops.wiring;

import static java.util.Objects.requireNonNull;

import io.duckula.common.index.DeclaredIndex;
import io.duckula.common.index.JobIndexes;
import io.duckula.common.job.Destination;
import io.duckula.common.job.JobContext;
import io.duckula.common.job.JobDefinition;
import io.duckula.common.job.Source;
import io.duckula.common.legacy.LegacyValues;
import io.duckula.common.letter.DeadLetters;
import io.duckula.common.mysql.read.ReadServer;
import io.duckula.common.pipeline.PluginCalls;
import io.duckula.common.pipeline.Route;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.spec.ConsumerSpec;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.OfflineSpec;
import io.duckula.common.spec.SerializerChoice;
import io.duckula.common.spec.Spec;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.spec.TaskSpec;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.consumer.ConsumerSource;
import io.duckula.consumer.RecordDecoder;
import io.duckula.ops.delivery.Delivery;
import io.duckula.ops.delivery.HashKey;
import io.duckula.ops.delivery.LetterMasks;
import io.duckula.ops.delivery.Transforms;
import io.duckula.ops.preflight.Preflight;
import io.duckula.ops.preflight.ServerTimeZone;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.receiver.ReceiverPlugin;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job as its stored specs define it at the moment of construction. */
public final class StoredDefinition implements JobDefinition {
    private final SpecKey key;
    private final ZooKeeperSession session;
    private final SpecStore specs;
    private final JobSources sources;
    private final Plugins plugins;
    private final Map<SpecKey, Spec> used;
    private final Delivery delivery;
    private final JobIndexes indexes;
    private final HashKey hashKey;
    private final Preflight preflight;
    private int checkedVersion;

    public StoredDefinition(
            SpecKey key, ZooKeeperSession session, SpecStore specs, JobSources sources, Plugins plugins) {
        this(key, session, specs, sources, plugins, Map.of());
    }

    /** {@code items} are set in each of the job's rules. */
    public StoredDefinition(
            SpecKey key,
            ZooKeeperSession session,
            SpecStore specs,
            JobSources sources,
            Plugins plugins,
            Map<String, String> items) {
        this.key = key;
        this.session = session;
        this.specs = specs;
        this.sources = sources;
        this.plugins = plugins;
        this.hashKey = new HashKey(specs);
        Optional.ofNullable(Delivery.of(key, specs.withReferences(key)).instance())
                .ifPresent(instance -> ServerTimeZone.adopt(instance.id(), specs));
        this.checkedVersion = specs.version();
        this.used = specs.withReferences(key);
        this.delivery = Delivery.of(key, used).withItems(items);
        this.indexes =
                new JobIndexes(specs, delivery.rules(), delivery.middleware().id());
        this.preflight = new Preflight((JobSpec) requireNonNull(used.get(key)), delivery, specs, plugins);
    }

    @Override
    public Source<?> source(JobContext context) {
        Spec spec = used.get(key);
        letters(context).concealStored();
        preflight.requireSource();
        if (key.kind() == Kind.TASK || key.kind() == Kind.CONSUMER) {
            FilterEdits.announce(key, delivery, context);
        }
        if (spec instanceof ConsumerSpec consumer) {
            Options kafka =
                    Delivery.find(used, MiddlewareSpec.class, consumer.source()).options();
            return new ConsumerSource(
                    consumer, kafka, decoder(context), delivery.parksBadRows() ? letters(context) : null, context);
        }
        if (spec instanceof DumpSpec dump) {
            return new Dumps(session, specs, sources, plugins).source(dump, delivery, context);
        }
        TaskSpec task = Delivery.find(used, TaskSpec.class, delivery.owner().id());
        InstanceSpec instance = requireNonNull(delivery.instance());
        return spec instanceof OfflineSpec offline
                ? sources.offline(offline, task, instance, context)
                : sources.task(task, instance, context);
    }

    @Override
    public Destination destination() {
        Destination destination = withLookups(target());
        return delivery.parksBadRows()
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
        MiddlewareSpec middleware = delivery.middleware();
        ReceiverPlugin receiver = indexes.bind(plugins.receiver(middleware.type()), delivery.instanceId());
        SerializerChoice format = SerializerChoice.sentTo(receiver.payload(), delivery.serializer());
        Destination receiving = indexes.announcing(
                format == null
                        ? Destination.of(receiver, middleware.options())
                        : Destination.of(
                                receiver, middleware.options(), plugins.serializer(format.name()), format.options()));
        Destination transforming = transforms().before(receiving);
        Destination target = context -> {
            preflight.requireSource();
            Route route = transforming.open(context);
            try {
                return route.admitting(preflight.admit(context));
            } catch (RuntimeException e) {
                PluginCalls.run(route.receiver(), route.receiver()::close);
                Transforms.close(route.transformers());
                throw e;
            }
        };
        return delivery.legacyValues() ? context -> target.open(context).followedBy(new LegacyValues()) : target;
    }

    @Override
    public ReadServer.@Nullable Connector lookups() {
        InstanceSpec instance = delivery.instance();
        return instance == null ? null : sources.reads(instance);
    }

    @Override
    public boolean isCurrent() {
        int version = specs.version();
        if (version != checkedVersion
                && (specs.find(key) == null || !specs.withReferences(key).equals(used) || !indexes.isCurrent())) {
            return false;
        }
        checkedVersion = version;
        return true;
    }

    /** For a command that changes the job's state before it opens the target. */
    public void requireSource() {
        preflight.requireSource();
    }

    public Delivery delivery() {
        return delivery;
    }

    public List<DeclaredIndex> indexes() {
        return indexes.all();
    }

    public Transforms transforms() {
        return new Transforms(
                delivery, indexes.all().stream().map(DeclaredIndex::spec).toList(), plugins, hashKey);
    }

    public Rereading rereading() {
        return new Rereading(delivery, plugins, sources, session);
    }

    /** {@code context} answers the queries of the filters that a letter passes before it is stored. */
    public DeadLetters letters(PluginContext context) {
        return new DeadLetters(
                session, key.kind().label(), key.id(), new LetterMasks(transforms(), specs.secrets(), context));
    }

    /** Only for a consumer. */
    public RecordDecoder decoder(PluginContext context) {
        return Consumers.decoder(
                Delivery.find(used, ConsumerSpec.class, key.id()), delivery.instance(), plugins, context);
    }
}
