package io.duckula.ops.preflight;

import io.duckula.common.index.DeclaredIndex;
import io.duckula.common.index.JobIndexes;
import io.duckula.common.job.LocalJob;
import io.duckula.common.mysql.schema.Catalog;
import io.duckula.common.mysql.schema.TableName;
import io.duckula.common.pipeline.PluginCalls;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SerializerChoice;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.text.Typed;
import io.duckula.dump.chunk.TableSelection;
import io.duckula.ops.delivery.Delivery;
import io.duckula.ops.delivery.LookupContext;
import io.duckula.ops.delivery.Transforms;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.serializer.SerializerPlugin;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One job as the preflight sees it: what it makes of a table, and where its target keeps the result. */
final class JobView {
    private final JobSpec spec;
    private final Delivery delivery;
    private final SpecStore specs;
    private final Plugins plugins;
    private final Map<String, DuckulaException> outOfReach = new HashMap<>();
    private @Nullable JobIndexes indexes;

    JobView(JobSpec spec, Delivery delivery, SpecStore specs, Plugins plugins) {
        this.spec = spec;
        this.delivery = delivery;
        this.specs = specs;
        this.plugins = plugins;
    }

    SpecKey key() {
        return spec.key();
    }

    JobSpec spec() {
        return spec;
    }

    Delivery delivery() {
        return delivery;
    }

    Plugins plugins() {
        return plugins;
    }

    boolean is(Kind kind) {
        return spec.kind() == kind;
    }

    @Nullable
    Rule ruleOf(TableName name) {
        return delivery.rules().match(name.database(), name.table());
    }

    static TableName nameOf(Table table) {
        return new TableName(table.database(), table.name());
    }

    JobIndexes indexes() {
        if (indexes == null) {
            indexes = new JobIndexes(
                    specs, delivery.rules(), delivery.middleware().id());
        }
        return indexes;
    }

    /** No row that the preflight masks is sent, and it must store nothing, so it does without the real key of the mask hash. */
    Transforms transforms() {
        return new Transforms(
                delivery, indexes().all().stream().map(DeclaredIndex::spec).toList(), plugins, () -> "stand-in");
    }

    boolean hasFilters() {
        return Transforms.allFilters(delivery).findAny().isPresent();
    }

    /** Begins a round of checks, which the caller closes. An offline job reads files, and so waits for no instance. */
    Instances instances() {
        return new Instances(is(Kind.OFFLINE) ? "" : delivery.instanceId(), outOfReach);
    }

    /** A context for the job's plugins, whose counters and warnings reach nobody. The caller closes it. */
    LookupContext context() {
        InstanceSpec instance = delivery.instance();
        return new LookupContext(
                new LocalJob("check").context(), instance == null ? null : Instances.connector(instance));
    }

    /** The tables of a catalog that the job reads, as its source hands them out. */
    List<Table> tablesIn(Catalog catalog, ZoneId zone) {
        List<Table> tables = new ArrayList<>();
        catalog.tables().forEach((name, schema) -> {
            Rule rule = ruleOf(name);
            if (rule != null) {
                Table table = schema.toTable(name, rule, zone);
                tables.add(is(Kind.DUMP) ? narrow(table) : table);
            }
        });
        return tables;
    }

    private static Table narrow(Table table) {
        Set<String> needed =
                TableSelection.of(nameOf(table), table.rule()).request().columns();
        List<Integer> kept = IntStream.range(0, table.columns().size())
                .filter(column -> needed.isEmpty()
                        || table.key().contains(column)
                        || needed.contains(table.columns().get(column).name().toLowerCase(Locale.ROOT)))
                .boxed()
                .toList();
        return table.toBuilder()
                .columns(kept.stream().map(table.columns()::get).toList())
                .key(table.key().stream().map(kept::indexOf).toList())
                .build();
    }

    /** The tables as the filters leave them, which is how they pass DDL on. */
    List<Table> filtered(List<Table> tables) {
        if (!hasFilters()) {
            return tables;
        }
        SchemaChange creation = SchemaChange.of(SchemaChange.Kind.CREATE, "", null);
        try (LookupContext context = context();
                Transformer filters = transforms().openFilters(context)) {
            return tables.stream()
                    .map(table -> Change.ofDdl(table, creation, Origin.of(0, "", ""), Change.NO_VERSION))
                    .map(ddl -> Transforms.pass(ddl, List.of(filters)).get(0).table())
                    .toList();
        }
    }

    List<Finding> checkTarget(List<Table> tables) {
        ReceiverPlugin receiver = receiver(delivery.instanceId());
        return PluginCalls.call(
                receiver, () -> receiver.check(delivery.middleware().options(), tables));
    }

    /** Those of the tables whose rows replace others in the target, each with its location. */
    List<Located> locate(List<Table> tables) {
        if (tables.isEmpty()) {
            return List.of();
        }
        ReceiverPlugin receiver = receiver(delivery.instanceId());
        SerializerChoice choice = SerializerChoice.sentTo(receiver.payload(), delivery.serializer());
        Function<Table, @Nullable Location> recordKeys = table -> null;
        if (choice != null) {
            SerializerPlugin format = plugins.serializer(choice.name());
            Options options = choice.options();
            recordKeys = table -> format.recordKey(options, table);
        }
        List<@Nullable Location> locations =
                receiver.locate(delivery.middleware().options(), tables, recordKeys);
        List<Located> located = new ArrayList<>();
        for (int index = 0; index < tables.size(); index++) {
            Location location = locations.get(index);
            if (location != null) {
                located.add(new Located(tables.get(index), location));
            }
        }
        return located;
    }

    private ReceiverPlugin receiver(String instance) {
        return indexes().bind(plugins.receiver(delivery.middleware().type()), instance);
    }

    /** Whether the job's middleware marks its writes, so that they do not come back. */
    boolean isActiveActive() {
        return delivery.middleware().settings().keySet().stream()
                .anyMatch(name -> Typed.fold(name).equals("activeactive"));
    }
}
