package io.duckula.engine.config;

import static java.util.Objects.requireNonNull;

import io.duckula.common.filter.Filter;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.ConsumerSpec;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.OfflineSpec;
import io.duckula.common.spec.OnBadRow;
import io.duckula.common.spec.PluginChoice;
import io.duckula.common.spec.SerializerChoice;
import io.duckula.common.spec.Spec;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SyncPolicy;
import io.duckula.common.spec.TaskSpec;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.Template;
import io.duckula.plugin.receiver.TargetKind;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job's source, rules, filters and target, with what a dump or an offline job inherits from its task filled in.
 *
 * @param owner the job that keeps the target up to date: this one, or the task that it is based on
 * @param instance null for a consumer that has none
 * @param baseRules for a dump with rules of its own, its task's, whose filter items still apply; otherwise none
 * @param serializer for the target; null if none is named
 */
public record JobConfig(
        SpecKey owner,
        @Nullable InstanceSpec instance,
        MiddlewareSpec middleware,
        Rules rules,
        Rules baseRules,
        @Nullable SerializerChoice serializer,
        List<Filter> filters,
        List<PluginChoice> plugins,
        boolean legacyValues,
        boolean keysAreUnique,
        boolean parksBadRows,
        SyncPolicy sync) {
    private static final Rules NO_RULES = Rules.parse("");

    /** {@code used} holds the job's spec and all that it refers to. */
    public static JobConfig of(SpecKey key, Map<SpecKey, Spec> used) {
        JobSpec job = (JobSpec) requireNonNull(used.get(key));
        if (job instanceof ConsumerSpec consumer) {
            return new JobConfig(
                    key,
                    consumer.instance() == null ? null : find(used, InstanceSpec.class, consumer.instance()),
                    find(used, MiddlewareSpec.class, consumer.middleware()),
                    consumer.rules(),
                    NO_RULES,
                    consumer.targetSerializer(),
                    consumer.filters(),
                    consumer.plugins(),
                    consumer.legacyValues(),
                    consumer.keysAreUnique(),
                    job.onBadRow() == OnBadRow.DEAD_LETTER,
                    consumer.sync());
        }
        if (job instanceof DumpSpec dump) {
            return of(dump, dump.task() == null ? null : find(used, TaskSpec.class, dump.task()), used);
        }
        TaskSpec task = find(used, TaskSpec.class, job instanceof OfflineSpec offline ? offline.task() : key.id());
        return new JobConfig(
                task.key(),
                find(used, InstanceSpec.class, task.instance()),
                find(used, MiddlewareSpec.class, task.middleware()),
                task.rules(),
                NO_RULES,
                task.serializer(),
                task.filters(),
                task.plugins(),
                task.legacyValues(),
                task.keysAreUnique(),
                (job.onBadRow() != null ? job.onBadRow() : task.onBadRow()) == OnBadRow.DEAD_LETTER,
                task.sync());
    }

    private static JobConfig of(DumpSpec dump, @Nullable TaskSpec task, Map<SpecKey, Spec> used) {
        String middleware = dump.middlewareGiven(task);
        OnBadRow onBadRow = dump.onBadRow() != null || task == null ? dump.onBadRow() : task.onBadRow();
        return new JobConfig(
                task != null && task.middleware().equals(middleware) ? task.key() : dump.key(),
                find(used, InstanceSpec.class, dump.instanceGiven(task)),
                find(used, MiddlewareSpec.class, middleware),
                dump.rulesGiven(task),
                task == null || dump.rules() == null ? NO_RULES : task.rules(),
                dump.serializerGiven(task),
                dump.filtersGiven(task),
                dump.pluginsGiven(task),
                dump.legacyValuesGiven(task),
                dump.keysAreUnique() || (task != null && task.keysAreUnique()),
                onBadRow == OnBadRow.DEAD_LETTER,
                task == null ? SyncPolicy.DEFAULT : task.sync());
    }

    /** A copy that has these items set in each rule. */
    public JobConfig withItems(Map<String, String> items) {
        return new JobConfig(
                owner,
                instance,
                middleware,
                rules.withItems(items),
                baseRules,
                serializer,
                filters,
                plugins,
                legacyValues,
                keysAreUnique,
                parksBadRows,
                sync);
    }

    public static <S extends Spec> S find(Map<SpecKey, Spec> used, Class<S> type, String id) {
        return type.cast(requireNonNull(used.get(new SpecKey(Kind.of(type), id))));
    }

    /** Empty if the job has no instance. */
    public String instanceId() {
        return instance == null ? "" : instance.id();
    }

    /** The kind of the job's target. It counts as unversioned if any rule turns versioning off. */
    public TargetKind targetKind(Plugins installed) {
        TargetKind kind = installed.receiver(middleware.type()).targetKind();
        boolean unversioned = rules.all().stream().anyMatch(rule -> "off".equals(rule.item("versioning")));
        return kind == TargetKind.VERSIONED && unversioned ? TargetKind.KEYED : kind;
    }

    /** Whether the target appends what is written under this rule, so that it can be neither scanned nor corrected. */
    public boolean isLog(Rule rule, Plugins installed) {
        return installed.receiver(middleware.type()).targetKind(rule) == TargetKind.LOG;
    }

    /** Whether the job leaves a table out because the target needs a key, and neither the table nor its rule has one. */
    public boolean skips(Table table, Plugins installed) {
        return sync.skipsKeyless()
                && table.key().isEmpty()
                && Stream.of("key", "splitkey")
                        .map(table.rule()::item)
                        .allMatch(item -> item == null || item.contains("%s"))
                && !isLog(table.rule(), installed);
    }

    /** Whether the job's middleware marks its writes, so that they do not come back. */
    public boolean isActiveActive() {
        return middleware.settings().keySet().stream()
                .anyMatch(name -> UserInput.fold(name).equals("activeactive"));
    }

    /** Whether this job may write the topic that a consumer reads from the given cluster. */
    public boolean feeds(ConsumerSpec consumer, MiddlewareSpec kafka) {
        return middleware.isSameTarget(kafka)
                && rules.all().stream()
                        .filter(rule -> !Rules.isOutbox(rule))
                        .map(rule -> rule.item("topic"))
                        .anyMatch(
                                topic -> topic == null || Template.parse(topic).mayGive(consumer.topic()));
    }

    /** The names of the topics to which a job that writes to Kafka sends the changes of a table; null if it sends none. */
    public @Nullable Template topicsOf(TableName table) {
        Rule rule = rules.match(table);
        String topic = rule == null || Rules.isOutbox(rule) ? null : rule.item("topic");
        return topic == null
                ? null
                : Template.parse(topic).forTable(table.database(), table.table(), instanceId(), name -> name);
    }

    /** Whether it may send changes of a table to this topic. */
    public boolean sends(TableName table, String topic) {
        Template names = topicsOf(table);
        return names != null && names.mayGive(topic);
    }

    /** Whether a task or a consumer loads the rows that exist at its first start. */
    public boolean loadsFirst(Plugins plugins) {
        return sync().loadsFirst(!isActiveActive() && !rules().all().stream().allMatch(rule -> isLog(rule, plugins)));
    }
}
