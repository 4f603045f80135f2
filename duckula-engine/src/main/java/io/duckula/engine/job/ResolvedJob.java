package io.duckula.engine.job;

import static java.util.Objects.requireNonNull;

import io.duckula.common.deadletter.DeadLetters;
import io.duckula.common.filter.Filter;
import io.duckula.common.index.JobIndexes;
import io.duckula.common.job.CommittingTarget;
import io.duckula.common.job.Destination;
import io.duckula.common.job.JobDefinition;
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
import io.duckula.dump.document.Embeds;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.config.JobConfig;
import io.duckula.engine.config.JobTarget;
import io.duckula.engine.transform.ColumnNames;
import io.duckula.engine.transform.DeadLetterMasks;
import io.duckula.engine.transform.HashKey;
import io.duckula.engine.transform.RenamingInspector;
import io.duckula.engine.transform.Transforms;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Inspector;
import io.duckula.plugin.receiver.ReceiverPlugin;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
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

    /** Not for a consumer that has none. */
    public InstanceSpec instance() {
        return requireNonNull(config.instance());
    }

    /** Only for a task, and for a job that is based on one. */
    public TaskStream stream() {
        return engine.stream(JobConfig.find(used, TaskSpec.class, config.owner().id()), instance());
    }

    /** A task's stream, which also raises a cause when a table changes that one of these sql filters queries. */
    public TaskStream stream(List<Filter> watched) {
        return engine.stream(((TaskSpec) spec()).watching(watched), instance());
    }

    /** The sql filters of a task's consumers. Only the task reads the log, in which their other tables change. */
    public List<Filter> queriesOfConsumers() {
        return key.kind() != Kind.TASK || !writesToLog()
                ? List.of()
                : consumers()
                        .filter(consumer -> config.instanceId().equals(consumer.config.instanceId()))
                        .flatMap(ResolvedJob::queries)
                        .toList();
    }

    /** Its own sql filters. */
    public Stream<Filter> queries() {
        return Transforms.allFilters(config).filter(filter -> filter.is("sql"));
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

    /** Those whose topics this job may write. */
    public Stream<ResolvedJob> consumers() {
        return engine.specs().keys(Kind.CONSUMER).stream()
                .map(consumer -> of(consumer, engine))
                .filter(consumer -> config.feeds((ConsumerSpec) consumer.spec(), consumer.kafka()));
    }

    public Embeds embeds() {
        return new Embeds(indexes.specs());
    }

    /** It reads the specs of a consumer's tasks. */
    public JobDocuments documents() {
        return new JobDocuments(this);
    }

    public JobTarget target() {
        return new JobTarget(config, indexes, engine.plugins());
    }

    /** As {@link JobDefinition#exactlyOnce}. */
    public @Nullable CommittingTarget exactlyOnce() {
        return spec() instanceof TaskSpec task && task.exactlyOnce()
                ? new CommittingTarget(
                        Destination.of(target().writer(task, engine), target().options()),
                        (position, context) -> stream().moveToCommit(position, context))
                : null;
    }

    public Transforms transforms() {
        return new Transforms(config, indexes.specs(), engine.plugins(), new HashKey(engine.specs()));
    }

    /** For a consumer, gives what the task that sends a table to its topic does to the rows. It gives none if there is no such task. */
    public Function<Table, List<Transforms>> upstreamPaths() {
        List<JobRows> inputs =
                upstream().stream().map(task -> new JobRows(this, task)).toList();
        return table -> inputs.stream()
                .filter(input -> requireNonNull(input.task())
                        .config()
                        .sends(TableName.of(table), ((ConsumerSpec) spec()).topic()))
                .limit(1)
                .map(JobRows::upstream)
                .toList();
    }

    /** Between the source and the job's target. */
    public ColumnNames columnNames() {
        Function<Table, List<Transforms>> upstream = upstreamPaths();
        Transforms own = transforms();
        return new ColumnNames(table ->
                Stream.concat(upstream.apply(table).stream(), Stream.of(own)).toList());
    }

    /** Reads the target back for tables as the source has them; null if it cannot be. {@code remover} is null if nothing is to be removed. */
    public @Nullable Inspector inspect(@Nullable PluginContext remover) {
        ColumnNames names = columnNames();
        ReceiverPlugin plugin = target().plugin();
        return RenamingInspector.around(
                remover == null ? plugin.inspect(target().options()) : plugin.inspect(target().options(), remover),
                names);
    }

    /** As {@link JobTarget#locate}, for tables as the source has them. */
    public List<@Nullable Location> locate(List<Table> tables) {
        return target().locate(tables.stream().map(columnNames()::asSent).toList());
    }

    /** Whether the target appends all that the job writes. */
    public boolean writesToLog() {
        return config.rules().all().stream().allMatch(this::isLog);
    }

    public boolean isLog(Rule rule) {
        return config.isLog(rule, engine.plugins());
    }

    public @Nullable Rule ruleOf(TableName table) {
        return config.rules().match(table);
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
                (ConsumerSpec) spec(),
                embeds().capturedBy(config.rules()),
                config.instance(),
                upstreamPaths(),
                engine,
                context);
    }
}
