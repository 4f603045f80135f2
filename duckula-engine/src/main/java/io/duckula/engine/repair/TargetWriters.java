package io.duckula.engine.repair;

import static java.util.Objects.requireNonNull;

import io.duckula.common.filter.Filter;
import io.duckula.common.index.DeclaredIndex;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.source.catalog.Catalog;
import io.duckula.common.source.catalog.TableDefinition;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableSelection;
import io.duckula.common.spec.ConsumerSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SyncPolicy;
import io.duckula.dump.DumpCheck;
import io.duckula.dump.chunk.ScanLimits;
import io.duckula.dump.document.Embeds;
import io.duckula.dump.repair.AreaWriter;
import io.duckula.dump.repair.Inventory;
import io.duckula.dump.verify.Verification;
import io.duckula.dump.verify.VerifyInput;
import io.duckula.dump.verify.Writers;
import io.duckula.engine.code.OperationCodes;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.config.IndexTables;
import io.duckula.engine.config.JobConfig;
import io.duckula.engine.job.JobDocuments;
import io.duckula.engine.job.JobRows;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.engine.transform.ColumnNames;
import io.duckula.engine.transform.HashKey;
import io.duckula.engine.transform.RenamingInspector;
import io.duckula.engine.transform.TableFilters;
import io.duckula.engine.transform.Transforms;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Inspector;
import io.duckula.plugin.receiver.ReceiverPlugin;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds every job and instance that writes to some indexes of a target, or to all of a target that has no indexes. */
public final class TargetWriters {
    /**
     * A job that writes there.
     *
     * @param upstream for a consumer, the jobs that may write its topic
     */
    public record Writer(SpecKey key, JobConfig config, List<Writer> upstream) {
        /** The instances that its rows come from; none if that is not known. */
        Set<InstanceSpec> instances() {
            Set<InstanceSpec> instances = new LinkedHashSet<>();
            Optional.ofNullable(config.instance()).ifPresent(instances::add);
            upstream.forEach(job -> instances.addAll(job.instances()));
            return instances;
        }

        public boolean reads(String instance) {
            return instances().stream().anyMatch(each -> each.id().equals(instance));
        }

        /** Whether all that it writes has passed these filters, here or before its topic. */
        boolean applies(List<Filter> filters) {
            return filters.stream()
                    .allMatch(filter -> Transforms.allFilters(config).anyMatch(filter::equals)
                            || (!upstream.isEmpty()
                                    && upstream.stream().allMatch(job -> job.applies(List.of(filter)))));
        }

        /** Null unless the job writes this table to where rows replace each other. */
        @Nullable
        Rule keyedRule(TableName table, Plugins plugins) {
            Rule rule = config.rules().match(table);
            return rule == null || config.isLog(rule, plugins) ? null : rule;
        }

        /** Null if the job does not write this table. One without a known instance may write any instance's. */
        @Nullable
        Rule ruleFor(InstanceSpec instance, Table table) {
            return instances().isEmpty() || reads(instance.id())
                    ? config.rules().match(table.database(), table.name())
                    : null;
        }
    }

    private final EngineContext engine;
    private final ReceiverPlugin plugin;
    private final MiddlewareSpec middleware;
    private final Set<String> places;
    private final List<DeclaredIndex> indexes;
    private final List<Writer> writers;

    /** {@code places} are as {@link #placeOf} gives them, and {@code indexes} those among them that are declared. */
    public TargetWriters(
            EngineContext engine, MiddlewareSpec middleware, Set<String> places, List<DeclaredIndex> indexes) {
        this.engine = engine;
        this.plugin = engine.plugins().receiver(middleware.type());
        this.middleware = middleware;
        this.places = places;
        this.indexes = indexes;
        List<Writer> jobs = Stream.of(Kind.TASK, Kind.CONSUMER, Kind.DUMP)
                .flatMap(kind -> engine.specs().keys(kind).stream())
                .map(key -> new Writer(key, engine.config(key), List.of()))
                .toList();
        SameTarget sameTarget = new SameTarget(middleware, plugin);
        this.writers = jobs.stream()
                .filter(job -> sameTarget.test(job.config.middleware()))
                .filter(job -> job.config.rules().all().stream()
                        .map(TargetWriters::placeOf)
                        .anyMatch(places::contains))
                .map(job -> new Writer(job.key, job.config, upstreamOf(job.key, jobs)))
                .toList();
    }

    /** All that write where a job does. */
    public static TargetWriters around(ResolvedJob job) {
        Set<String> places =
                job.config().rules().all().stream().map(TargetWriters::placeOf).collect(Collectors.toSet());
        return new TargetWriters(
                job.engine(), job.config().middleware(), places, job.indexes().all());
    }

    /** The plan for comparing some of what they write. */
    public Verification.Plan plan(VerifyInput own, Writers live, ScanLimits limits) {
        List<VerifyInput> all = instances().stream()
                .map(each -> input(
                        each,
                        reader -> tables(each, reader),
                        (context, inspector) -> written(each, context, inspector)))
                .toList();
        return new Verification.Plan(own, all, unknownWriter(), live, limits);
    }

    /** Each job for each of its instances, as the guard of a delete sees it. A job's list of tables is read at each use. */
    Stream<AreaWriter> asAreaWriters(Writer job, Supplier<List<Inventory.Entry>> inventory) {
        List<Writer> path = Stream.concat(Stream.of(job), job.upstream.stream()).toList();
        List<TableFilters> filters =
                path.stream().map(each -> transforms(each).filters()).toList();
        Predicate<Table> keeps = table -> job.config.sync().onDrift() == SyncPolicy.OnDrift.KEEP
                || Transforms.omitsOperations(filters.stream().flatMap(each -> each.of(table).stream()));
        String refusal = job.upstream.stream()
                .filter(each -> each.config.legacyValues())
                .findFirst()
                .map(each -> each.key + " has legacyValues")
                .orElse(
                        job.config.isActiveActive()
                                ? job.key + " writes to a server that feeds its source"
                                : unknownWriter());
        return job.instances().stream()
                .map(instance -> new AreaWriter(
                        job.key,
                        instance.id(),
                        instance.timeZone(),
                        inventory,
                        name -> job.keyedRule(name, engine.plugins()),
                        keeps,
                        refusal));
    }

    /** The index that a rule names; empty if it names none. */
    static String placeOf(Rule rule) {
        return Objects.requireNonNullElse(rule.item("index"), "");
    }

    private List<Writer> upstreamOf(SpecKey key, List<Writer> jobs) {
        if (!(engine.specs().get(key) instanceof ConsumerSpec consumer)) {
            return List.of();
        }
        MiddlewareSpec kafka = engine.specs().get(MiddlewareSpec.class, consumer.source());
        return jobs.stream().filter(job -> job.config.feeds(consumer, kafka)).toList();
    }

    public List<Writer> writers() {
        return writers;
    }

    /** The writers, each followed by the jobs that may write its topic. */
    public Stream<Writer> withUpstream() {
        return writers.stream().flatMap(job -> Stream.concat(Stream.of(job), job.upstream.stream()));
    }

    public List<DeclaredIndex> indexes() {
        return indexes;
    }

    /** The plugin as the jobs of an instance see it. */
    public ReceiverPlugin plugin(InstanceSpec instance) {
        return plugin.forJob(List.copyOf(indexes), instance.id());
    }

    /** Those of the jobs and of the declared indexes. */
    public List<InstanceSpec> instances() {
        Map<String, InstanceSpec> instances = new TreeMap<>();
        writers.forEach(job -> job.instances().forEach(instance -> instances.put(instance.id(), instance)));
        indexes.forEach(index -> index.spec()
                .instances()
                .forEach(id -> instances.put(id, engine.specs().get(InstanceSpec.class, id))));
        return List.copyOf(instances.values());
    }

    /** Why some source of entries cannot be asked, or null. A declared index lists its instances itself. */
    @Nullable
    String unknownWriter() {
        return indexes.size() == places.size()
                ? null
                : writers.stream()
                        .filter(job -> job.instances().isEmpty())
                        .map(job -> job.key + " writes here too, and has no instance to ask")
                        .findFirst()
                        .orElse(null);
    }

    /** Names a job whose entries are not meant to equal the source's rows, and why; or null. */
    public @Nullable String incomparable() {
        return withUpstream()
                .filter(job -> (job.config.legacyValues() && !writers.contains(job))
                        || Transforms.omitsOperations(Transforms.allFilters(job.config)))
                .map(job -> job.key + (job.config.legacyValues() ? " has legacyValues" : " has an opttype filter"))
                .findFirst()
                .orElse(null);
    }

    /** Throws {@link InvalidInputException} if some job is {@link #incomparable}. */
    public void requireTrueValues() {
        String obstacle = incomparable();
        if (obstacle != null) {
            throw new InvalidInputException(
                    OperationCodes.VERIFY_IMPOSSIBLE,
                    obstacle + ", so what it writes cannot be compared with the source.",
                    "Turn that option off first, or load the target with a dump.");
        }
    }

    /** The input of a verify of a dump. */
    public VerifyInput inputOf(ResolvedJob dump) {
        return new VerifyInput(
                dump.instance().id(),
                new JobRows(dump, null)::reader,
                () -> MessageInspector.around(
                        new RenamingInspector(
                                requireNonNull(plugin(dump.instance()).inspect(middleware.options())),
                                dump.columnNames()),
                        dump),
                reader -> DumpCheck.select(dump.config().rules(), reader),
                (lookups, inspector) -> new WrittenRows(table -> List.of(List.of(dump.transforms())), engine, lookups));
    }

    /** The input of a verify for some tables of an instance, whose rows pass {@code transformer}. */
    public VerifyInput input(
            InstanceSpec instance,
            Function<SnapshotReader, List<TableSelection>> tables,
            BiFunction<PluginContext, Inspector, Transformer> transformer) {
        return new VerifyInput(
                instance.id(),
                () -> reader(instance),
                () -> {
                    Inspector named = new RenamingInspector(
                            requireNonNull(plugin(instance).inspect(middleware.options())),
                            new ColumnNames(table -> namingPath(instance, table)));
                    return writers.stream().anyMatch(job -> job.config.legacyValues())
                            ? new LegacyKeyInspector(named)
                            : named;
                },
                tables,
                transformer);
    }

    /** Reads an instance's rows as any of the jobs would, which the caller closes. */
    public SnapshotReader reader(InstanceSpec instance) {
        return JobDocuments.readerOf(
                new Embeds(indexes.stream().map(DeclaredIndex::spec).toList()),
                withUpstream().map(this::transforms).toList(),
                instance,
                engine.source(instance).reader());
    }

    /** The path of the job whose rule the table has, or else of any that writes it to that place. */
    private List<Transforms> namingPath(InstanceSpec instance, Table table) {
        List<List<Transforms>> all = paths(instance, table, null);
        return all.stream()
                .filter(path -> !path.isEmpty()
                        && Optional.ofNullable(path.get(path.size() - 1)
                                        .config()
                                        .rules()
                                        .match(table.database(), table.name()))
                                .filter(rule -> rule.items().equals(table.rule().items()))
                                .isPresent())
                .findFirst()
                .orElse(all.get(0));
    }

    /** Turns an instance's rows into what its jobs write. Rows of a table that no job writes pass unchanged. */
    public Transformer written(InstanceSpec instance, PluginContext context, @Nullable Inspector inspector) {
        return new WrittenRows(table -> paths(instance, table, inspector), engine, context);
    }

    /** Without indexes, only the receiver knows whether two rules lead to the same keys or table. */
    private static boolean leadsTo(Rule rule, Table table, @Nullable Inspector inspector) {
        if (!placeOf(rule).isEmpty() || inspector == null) {
            return placeOf(rule).equals(placeOf(table.rule()));
        }
        String area = inspector.area(table);
        try {
            return inspector.area(table.toBuilder().rule(rule).build()).equals(area);
        } catch (FatalException holdsNoRows) {
            return false;
        }
    }

    private List<List<Transforms>> paths(InstanceSpec instance, Table table, @Nullable Inspector inspector) {
        List<List<Transforms>> paths = new ArrayList<>();
        for (Writer job : writers) {
            Rule rule = job.ruleFor(instance, table);
            if (rule == null || !leadsTo(rule, table, inspector)) {
                continue;
            }
            List<List<Transforms>> throughTopic = job.upstream.stream()
                    .filter(earlier -> earlier.ruleFor(instance, table) != null
                            && earlier.config.sends(TableName.of(table), topicOf(job)))
                    .map(earlier -> List.of(transforms(earlier).into(topicOf(job)), transforms(job)))
                    .toList();
            paths.addAll(throughTopic.isEmpty() ? List.of(List.of(transforms(job))) : throughTopic);
        }
        return paths.isEmpty() ? List.of(List.of()) : paths;
    }

    private String topicOf(Writer consumer) {
        return engine.specs().get(ConsumerSpec.class, consumer.key.id()).topic();
    }

    private Transforms transforms(Writer job) {
        return new Transforms(
                job.config,
                indexes.stream().map(DeclaredIndex::spec).toList(),
                engine.plugins(),
                new HashKey(engine.specs()));
    }

    /** Each table of an instance that is written there, once for each place. Only dumps narrow what is read of it. */
    public List<TableSelection> tables(InstanceSpec instance, SnapshotReader reader) {
        Map<List<Object>, TableSelection> tables = new LinkedHashMap<>();
        List<Writer> reading =
                writers.stream().filter(each -> each.reads(instance.id())).toList();
        Catalog catalog = reader.catalog(
                database -> reading.stream().anyMatch(job -> job.config.rules().mayMatchDatabase(database)));
        for (Writer job : reading) {
            for (TableName name : catalog.names()) {
                Rule rule = job.keyedRule(name, engine.plugins());
                TableDefinition definition = rule == null ? null : catalog.find(name);
                if (rule != null
                        && places.contains(placeOf(rule))
                        && (definition == null
                                || !job.config.skips(
                                        definition.toTable(name, rule, instance.timeZone()), engine.plugins()))) {
                    tables.merge(
                            List.of(name, placeOf(rule).isEmpty() ? rule.items() : placeOf(rule)),
                            job.key.kind() == Kind.DUMP
                                    ? TableSelection.of(name, rule)
                                    : TableSelection.whole(name, rule),
                            TableSelection::union);
                }
            }
        }
        for (DeclaredIndex index : indexes.stream()
                .filter(each -> each.spec().instances().contains(instance.id()))
                .toList()) {
            for (Table table : IndexTables.read(index.spec(), instance, engine)) {
                TableName name = TableName.of(table);
                tables.putIfAbsent(List.of(name, index.name()), TableSelection.whole(name, table.rule()));
            }
        }
        return List.copyOf(tables.values());
    }
}
