package io.duckula.engine;

import io.duckula.common.filter.Filter;
import io.duckula.common.index.DeclaredIndex;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.rule.Rules;
import io.duckula.common.source.SourceConnector;
import io.duckula.common.source.read.TableSelection;
import io.duckula.common.spec.ConsumerSpec;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.IndexSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.OfflineSpec;
import io.duckula.common.spec.ParsedSpec;
import io.duckula.common.spec.PluginChoice;
import io.duckula.common.spec.SerializerChoice;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.TaskSpec;
import io.duckula.consumer.StartPosition;
import io.duckula.engine.code.OperationCodes;
import io.duckula.engine.config.JobTarget;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.Options;
import io.duckula.plugin.Plugin;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.receiver.ReceiverPlugin.Payload;
import io.duckula.plugin.receiver.TargetKind;
import io.duckula.plugin.serializer.SerializerPlugin;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The checks of an apply that need more than one spec's own form: references, plugins and positions. Run once. */
final class SpecChecks {
    private final ProposedSpecs proposal;
    private final Plugins plugins;
    private final List<Finding> findings = new ArrayList<>();

    SpecChecks(ProposedSpecs proposal, Plugins plugins) {
        this.proposal = proposal;
        this.plugins = plugins;
    }

    /** The errors and warnings, each starting with its place. */
    List<Finding> run() {
        for (ParsedSpec draft : proposal.affected()) {
            for (SpecKey reference : draft.spec().references()) {
                Optional.ofNullable(proposal.checkReference(reference))
                        .ifPresent(fault -> add(draft, reference.kind().label(), fault));
            }
            if (draft.spec() instanceof InstanceSpec instance) {
                ask(draft, "type", () -> SourceConnector.of(instance.type()).checkConnection(instance.settings()))
                        .forEach(finding -> add(draft, finding.place().member(), finding));
            } else if (draft.spec() instanceof MiddlewareSpec middleware) {
                checkMiddleware(draft, middleware);
            } else if (draft.spec() instanceof IndexSpec index) {
                checkIndex(draft, index);
            } else if (draft.spec() instanceof TaskSpec task) {
                checkFeeds(draft, task);
                checkSlot(draft, task);
                checkExactlyOnce(draft, task);
                checkPosition(draft, "from", task.from(), task);
                checkDelivery(
                        draft, task.middleware(), task.rules(), "serializer", task.serializer(), task.serializer());
                checkTransforms(draft, task.rules(), task.filters(), task.plugins(), true);
            } else if (draft.spec() instanceof ConsumerSpec consumer) {
                checkConsumer(draft, consumer);
            } else if (draft.spec() instanceof DumpSpec dump) {
                checkDump(draft, dump);
            } else if (draft.spec() instanceof OfflineSpec offline) {
                TaskSpec task = proposal.find(TaskSpec.class, offline.task());
                checkPosition(draft, "from", offline.from(), task);
                checkPosition(draft, "until", offline.until(), task);
            }
        }
        return findings;
    }

    private void checkDump(ParsedSpec draft, DumpSpec dump) {
        TaskSpec task = dump.task() == null ? null : proposal.find(TaskSpec.class, dump.task());
        if (dump.task() != null && task == null) {
            return;
        }
        Rules rules = dump.rulesGiven(task);
        rules.all().forEach(rule -> attempt(draft, "rules", () -> TableSelection.maxRows(rule)));
        // What is wholly inherited was judged with the task.
        checkTransforms(draft, rules, dump.filters(), dump.plugins(), true);
        if (dump.middleware() != null || dump.rules() != null || dump.serializer() != null) {
            checkDelivery(
                    draft,
                    dump.middlewareGiven(task),
                    rules,
                    "serializer",
                    dump.serializer(),
                    dump.serializerGiven(task));
        }
    }

    private void checkMiddleware(ParsedSpec draft, MiddlewareSpec middleware) {
        ReceiverPlugin receiver = attempt(draft, "type", () -> plugins.receiver(middleware.type()));
        if (receiver != null) {
            checkOptions(draft, "", receiver, middleware::previewOptions);
        }
    }

    private void checkConsumer(ParsedSpec draft, ConsumerSpec consumer) {
        MiddlewareSpec source = proposal.find(MiddlewareSpec.class, consumer.source());
        if (source != null && !source.type().equals("kafka")) {
            refuse(
                    draft,
                    "source",
                    "The middleware '" + source.id() + "' is not a Kafka cluster.",
                    "Name one of the type kafka.");
        }
        if (consumer.source().equals(consumer.middleware())
                && consumer.rules().all().stream()
                        .anyMatch(rule -> consumer.topic().equals(rule.item("topic")))) {
            refuse(
                    draft,
                    "rules",
                    "A rule writes to the topic that this consumer reads, which would never end.",
                    "Name another topic.");
        }
        String from = consumer.from();
        if (from != null) {
            attempt(draft, "from", () -> StartPosition.parse(from, zoneOf(consumer.instance())));
        }
        SerializerPlugin format = checkSerializer(draft, "serializer", consumer.serializer());
        if (format != null && format.name().equals("protobuf3-keys") && consumer.instance() == null) {
            refuse(
                    draft,
                    "serializer",
                    "Keys-only messages need an instance to read their rows from.",
                    "Add the field instance.");
        }
        checkDelivery(
                draft,
                consumer.middleware(),
                consumer.rules(),
                "targetSerializer",
                consumer.targetSerializer(),
                consumer.targetSerializer());
        checkTransforms(draft, consumer.rules(), consumer.filters(), consumer.plugins(), consumer.instance() != null);
    }

    private void checkTransforms(
            ParsedSpec draft, Rules rules, List<Filter> filters, List<PluginChoice> choices, boolean hasInstance) {
        TransformChecks checks =
                new TransformChecks(plugins, hasInstance, (member, found) -> add(draft, member, found));
        checks.checkFilters(filters);
        checks.checkPlugins(choices);
        if (!(draft.spec() instanceof DumpSpec dump && dump.rules() == null)) {
            checks.checkItems(rules);
        }
    }

    private void checkIndex(ParsedSpec draft, IndexSpec index) {
        ReceiverPlugin receiver = receiverOf(draft, index.middleware());
        if (receiver == null) {
            return;
        }
        if (receiver.hasIndexes()) {
            ask(draft, "id", () -> receiver.validateIndex(new DeclaredIndex(index, List.of())))
                    .forEach(finding -> add(draft, finding.place().member(), finding));
        } else {
            refuse(
                    draft,
                    "middleware",
                    "The middleware '" + index.middleware() + "' has no indexes.",
                    "Name one of the type elasticsearch.");
        }
    }

    /** A repair asks only the instances that an index lists, and would take the rows of any other for orphans. */
    private void checkFeeds(ParsedSpec draft, TaskSpec task) {
        for (IndexSpec index : proposal.all(IndexSpec.class)) {
            if (index.middleware().equals(task.middleware())
                    && !index.instances().contains(task.instance())
                    && task.rules().all().stream().anyMatch(rule -> index.id().equals(rule.item("index")))) {
                add(
                        draft,
                        "instance",
                        Finding.warning(
                                OperationCodes.INDEX_INSTANCE_UNLISTED,
                                "It writes to " + index.key() + ", which does not list the instance '" + task.instance()
                                        + "'.",
                                "Add it to the field instance of that index, or a repair will not know these rows."));
            }
        }
    }

    private void checkExactlyOnce(ParsedSpec draft, TaskSpec task) {
        MiddlewareSpec middleware = proposal.find(MiddlewareSpec.class, task.middleware());
        if (task.exactlyOnce() && middleware != null) {
            attempt(draft, "delivery", () -> JobTarget.exactlyOnce(plugins.receiver(middleware.type()), "duckula-"));
        }
    }

    /** Two tasks on one slot would take each other's changes. */
    private void checkSlot(ParsedSpec draft, TaskSpec task) {
        InstanceSpec instance = proposal.find(InstanceSpec.class, task.instance());
        if (instance == null || (task.slot() == null && task.publication() == null)) {
            return;
        }
        ask(draft, "instance", () -> SourceConnector.of(instance.type()).checkSlot(task.slot(), task.publication()))
                .forEach(finding -> add(draft, finding.place().member(), finding));
        proposal.all(TaskSpec.class).stream()
                .filter(other -> !other.id().equals(task.id())
                        && other.instance().equals(task.instance())
                        && other.slot() != null
                        && other.slot().equals(task.slot()))
                .forEach(other -> refuse(
                        draft, "slot", other.key() + " reads the same slot.", "Give each task a slot of its own."));
    }

    /** If its instance is missing, which is reported elsewhere, a position is judged as one of the default type. */
    private void checkPosition(ParsedSpec draft, String member, @Nullable String position, @Nullable TaskSpec task) {
        InstanceSpec instance = task == null ? null : proposal.find(InstanceSpec.class, task.instance());
        String type = instance == null ? InstanceSpec.DEFAULT_TYPE : instance.type();
        if (position != null) {
            attempt(draft, member, () -> {
                SourceConnector.of(type)
                        .checkPosition(position, instance == null ? ZoneOffset.UTC : instance.timeZone());
                return position;
            });
        }
    }

    private ZoneId zoneOf(@Nullable String id) {
        InstanceSpec instance = id == null ? null : proposal.find(InstanceSpec.class, id);
        return instance == null ? ZoneOffset.UTC : instance.timeZone();
    }

    /** Whether the job's rules and format suit its receiver. {@code given} is the format that it names or inherits. */
    private void checkDelivery(
            ParsedSpec draft,
            String middleware,
            Rules rules,
            String member,
            @Nullable SerializerChoice named,
            @Nullable SerializerChoice given) {
        ReceiverPlugin receiver = receiverOf(draft, middleware);
        Payload payload = receiver == null ? Payload.EITHER : receiver.payload();
        if (payload == Payload.CHANGES && named != null) {
            refuse(
                    draft,
                    member,
                    "The middleware '" + middleware + "' takes rows, not serialized messages.",
                    "Remove the field " + member + ".");
        }
        SerializerChoice format = SerializerChoice.sentTo(payload, given);
        SerializerPlugin serializer = format == null ? null : checkSerializer(draft, member, format);
        for (Rule rule : rules.all()) {
            checkRule(draft, rule, receiver, serializer);
        }
    }

    /** Null if the middleware is faulty. If it is among the specs being checked, it reports its own fault. */
    private @Nullable ReceiverPlugin receiverOf(ParsedSpec job, String id) {
        MiddlewareSpec middleware = proposal.find(MiddlewareSpec.class, id);
        if (middleware == null) {
            return null;
        }
        try {
            return plugins.receiver(middleware.type());
        } catch (InvalidInputException e) {
            if (!proposal.isAffected(middleware.key())) {
                add(job, "middleware", Finding.error(e));
            }
            return null;
        }
    }

    private @Nullable SerializerPlugin checkSerializer(ParsedSpec draft, String member, SerializerChoice choice) {
        SerializerPlugin serializer = attempt(draft, member, () -> plugins.serializer(choice.name()));
        if (serializer != null) {
            checkOptions(draft, member, serializer, choice::previewOptions);
        }
        return serializer;
    }

    private void checkRule(
            ParsedSpec draft, Rule rule, @Nullable ReceiverPlugin receiver, @Nullable SerializerPlugin serializer) {
        List<Finding> found = new ArrayList<>();
        if (receiver != null) {
            found.addAll(ask(draft, "rules", () -> receiver.validateRule(rule)));
        }
        if (serializer != null && !serializer.carriesDdl() && "true".equals(rule.item("ddl"))) {
            found.add(Finding.error(
                    "It asks for ddl, but the format " + serializer.name() + " cannot carry DDL.",
                    "Remove the item ddl, or use the serializer json."));
        }
        if (Rules.isOutbox(rule)
                && receiver != null
                && found.isEmpty()
                && (receiver.payload() == Payload.CHANGES || receiver.targetKind(rule) != TargetKind.LOG)) {
            found.add(Finding.error(
                    "It has a payload, and its target keeps rows, not events.",
                    "Send an outbox to Kafka, or to a stream or a channel of Redis."));
        }
        found.forEach(finding -> add(draft, "rules", finding.prefixed(rule + ": ")));
    }

    private void checkOptions(ParsedSpec draft, String section, Plugin plugin, Supplier<Options> preview) {
        Options options = attempt(draft, section, preview);
        if (options == null) {
            return;
        }
        for (Finding finding : ask(draft, section, () -> plugin.validate(options))) {
            String key = finding.place().member();
            add(draft, section.isEmpty() || key.isEmpty() ? section + key : section + "." + key, finding);
        }
    }

    /** The step's result, or null once its failure is noted. */
    private <T> @Nullable T attempt(ParsedSpec draft, String member, Supplier<T> step) {
        try {
            return step.get();
        } catch (DuckulaException e) {
            add(draft, member, Finding.error(e));
            return null;
        }
    }

    /** The findings of a plugin's check; none once its failure is noted. */
    private List<Finding> ask(ParsedSpec draft, String member, Supplier<List<Finding>> check) {
        return Objects.requireNonNullElse(attempt(draft, member, check), List.of());
    }

    private void refuse(ParsedSpec draft, String member, String problem, String cure) {
        add(draft, member, Finding.error(problem, cure));
    }

    private void add(ParsedSpec draft, String member, Finding finding) {
        if (finding.severity() != Finding.Severity.OK) {
            findings.add(draft.locate(finding, member));
        }
    }
}
