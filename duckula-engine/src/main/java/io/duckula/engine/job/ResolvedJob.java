package io.duckula.engine.job;

import static java.util.Objects.requireNonNull;

import io.duckula.common.deadletter.DeadLetters;
import io.duckula.common.index.DeclaredIndex;
import io.duckula.common.index.JobIndexes;
import io.duckula.common.source.TaskStream;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.ConsumerSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.Spec;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.TaskSpec;
import io.duckula.consumer.RecordDecoder;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.config.JobConfig;
import io.duckula.engine.config.JobTarget;
import io.duckula.engine.transform.DeadLetterMasks;
import io.duckula.engine.transform.HashKey;
import io.duckula.engine.transform.Transforms;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Rule;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job as its stored specs define it at one moment.
 *
 * @param used its spec and all that it refers to
 */
public record ResolvedJob(
        SpecKey key, Map<SpecKey, Spec> used, JobConfig config, JobIndexes indexes, EngineContext engine) {
    public static ResolvedJob of(SpecKey key, EngineContext engine) {
        return of(key, engine, Map.of());
    }

    /** {@code items} are set in each of the job's rules. */
    public static ResolvedJob of(SpecKey key, EngineContext engine, Map<String, String> items) {
        Map<SpecKey, Spec> used = engine.specs().withReferences(key);
        JobConfig config = JobConfig.of(key, used).withItems(items);
        return new ResolvedJob(
                key,
                used,
                config,
                new JobIndexes(
                        engine.specs(), config.rules(), config.middleware().id()),
                engine);
    }

    public JobSpec spec() {
        return (JobSpec) requireNonNull(used.get(key));
    }

    /** Whether it follows a log or a topic for as long as it runs. */
    public boolean streams() {
        return key.kind() == Kind.TASK || key.kind() == Kind.CONSUMER;
    }

    /** Not for a consumer. */
    public InstanceSpec instance() {
        return requireNonNull(config.instance());
    }

    /** Only for a task, and for a job that is based on one. */
    public TaskStream stream() {
        return engine.stream(JobConfig.find(used, TaskSpec.class, config.owner().id()), instance());
    }

    /** Only for a consumer: the middleware that has its topic. */
    public MiddlewareSpec kafka() {
        return JobConfig.find(used, MiddlewareSpec.class, ((ConsumerSpec) spec()).source());
    }

    /** The tasks that may write a consumer's topic; none for any other job. */
    public List<ResolvedJob> upstream() {
        return spec() instanceof ConsumerSpec consumer
                ? engine.specs().keys(Kind.TASK).stream()
                        .filter(task -> engine.config(task).feeds(consumer, kafka()))
                        .map(task -> of(task, engine))
                        .toList()
                : List.of();
    }

    public JobTarget target() {
        return new JobTarget(config, indexes, engine.plugins());
    }

    public Transforms transforms() {
        return new Transforms(
                config,
                indexes.all().stream().map(DeclaredIndex::spec).toList(),
                engine.plugins(),
                new HashKey(engine.specs()));
    }

    /** Whether the target appends all that the job writes. */
    public boolean writesToLog() {
        return config.rules().all().stream().allMatch(this::isLog);
    }

    public boolean isLog(Rule rule) {
        return config.isLog(rule, engine.plugins());
    }

    public @Nullable Rule ruleOf(TableName table) {
        return config.rules().match(table.database(), table.table());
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
        return Consumers.decoder((ConsumerSpec) spec(), config.instance(), engine, context);
    }
}
