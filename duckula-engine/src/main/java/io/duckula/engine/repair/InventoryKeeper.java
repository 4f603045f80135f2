package io.duckula.engine.repair;

import static java.util.Objects.requireNonNull;

import io.duckula.common.index.DeclaredIndex;
import io.duckula.common.pipeline.TableValidator;
import io.duckula.common.request.Request;
import io.duckula.common.secret.Secret;
import io.duckula.common.source.catalog.MetadataReader;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.Embed;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SyncPolicy;
import io.duckula.common.text.Sha256;
import io.duckula.dump.repair.CauseQueue;
import io.duckula.dump.repair.Inventory;
import io.duckula.engine.config.JobConfig;
import io.duckula.engine.job.JobRows;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.engine.transform.ColumnNames;
import io.duckula.engine.transform.TableFilters;
import io.duckula.engine.transform.Transforms;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import io.duckula.plugin.receiver.Inspector;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a job's {@link Inventory} in step with its specs and its stream, and raises a cause wherever the target has come to differ by that.
 */
final class InventoryKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(InventoryKeeper.class);

    private static final int DIGEST_BYTES = 6;

    /** These change nothing of what is written for a row. */
    private static final Set<String> IDLE_ITEMS =
            Set.of("wheresql", "startid", "numdump", "needcols", "ddl", "partitions", "copynum", "maxtopics");

    private final ResolvedJob job;
    private final List<JobRows> inputs;
    private final Inventory inventory;
    private final LocatedKeys keys;
    private final CauseQueue causes;
    private final TableFilters filters;
    private final ColumnNames names;
    private final PluginContext context;
    private final TargetWatch watch;

    InventoryKeeper(
            ResolvedJob job,
            List<JobRows> inputs,
            Inventory inventory,
            LocatedKeys keys,
            CauseQueue causes,
            PluginContext context) {
        this.context = context;
        this.watch = new TargetWatch(job, inventory, causes, this::ruleOf);
        this.job = job;
        this.inputs = inputs;
        this.inventory = inventory;
        this.keys = keys;
        this.causes = causes;
        this.filters = job.transforms().filters();
        this.names = job.columnNames();
    }

    /**
     * Compares the list with the specs, before the job's first write. A job that has no list yet takes its tables as they are.
     *
     * @param loadsFirst whether a first load is to come
     */
    void reconcile(boolean loadsFirst) {
        boolean loadsAdded = inventory.existed()
                && !job.config().isActiveActive()
                && !Boolean.FALSE.equals(job.config().sync().snapshot());
        List<Table> added = new ArrayList<>();
        List<Inventory.Entry> entries = new ArrayList<>();
        Set<TableName> edited = new LinkedHashSet<>();
        List<Table> tables = presentTables();
        List<Inventory.Entry> described = describe(tables);
        for (int index = 0; index < tables.size(); index++) {
            Inventory.Entry now = described.get(index);
            Inventory.Entry before = inventory.find(now.name());
            if (before == null || hasMoved(before, now)) {
                added.add(tables.get(index));
                entries.add(now);
            } else if (!before.content().equals(now.content())
                    || !before.heldBack().equals(now.heldBack())) {
                eraseHeldBack(tables.get(index), before, now);
                if (!before.content().equals(now.content())) {
                    edited.add(now.name());
                }
                entries.add(
                        now.owned(before.ownership()).dropped(before.dropped()).stamped(before.stamp()));
            }
        }
        Set<TableName> owned = ownedAmong(added, entries);
        edited.addAll(besideRemovedTables());
        Set<TableName> addedNames =
                added.stream().map(TableName::of).collect(Collectors.toCollection(LinkedHashSet::new));
        if (loadsAdded && !added.isEmpty()) {
            causes.add(Request.automatic(
                    Request.Action.LOAD,
                    "added",
                    "The job has new tables, or sends some to another place.",
                    addedNames,
                    Instant.now()));
        }
        if (!edited.isEmpty()) {
            causes.add(Request.automatic(
                    Request.Action.REPAIR,
                    "edited",
                    "The rules, filters, plugins, format, time zone or index of some tables were edited.",
                    edited,
                    Instant.now()));
        }
        // The list must not show the edit before the repair is stored.
        causes.store();
        Inventory.Ownership otherwise =
                loadsFirst || loadsAdded ? Inventory.Ownership.UNDECIDED : Inventory.Ownership.FOREIGN;
        entries.forEach(inventory::put);
        addedNames.forEach(name -> inventory.update(
                name, entry -> entry.owned(owned.contains(name) ? Inventory.Ownership.OWNED : otherwise)));
        inventory.removeIf(entry -> ruleOf(entry.name()) == null);
        watch.forgetStampsIfRebuilding();
    }

    /** A table that the target has refused has no place. */
    private static boolean hasMoved(Inventory.Entry before, Inventory.Entry now) {
        return !now.place().isEmpty()
                && !before.place().isEmpty()
                && !before.place().equals(now.place());
    }

    /** Lists the areas that a dump finds empty, so that a task which follows it owns them. */
    void claimEmptyAreas() {
        List<Table> tables = presentTables();
        List<Inventory.Entry> entries = describe(tables);
        Set<TableName> owned = ownedAmong(tables, entries);
        entries.stream()
                .filter(entry -> owned.contains(entry.name()))
                .forEach(entry -> inventory.put(entry.owned(Inventory.Ownership.OWNED)));
        inventory.store();
    }

    /** The tables that shared a place with one that the rules no longer pick, whose entries are orphans there now. */
    private List<TableName> besideRemovedTables() {
        Map<Boolean, List<Inventory.Entry>> picked =
                inventory.all().stream().collect(Collectors.partitioningBy(entry -> ruleOf(entry.name()) != null));
        Set<String> left = requireNonNull(picked.get(false)).stream()
                .map(Inventory.Entry::place)
                .filter(place -> !place.isEmpty())
                .collect(Collectors.toSet());
        return requireNonNull(picked.get(true)).stream()
                .filter(entry -> left.contains(entry.place()))
                .map(Inventory.Entry::name)
                .toList();
    }

    private List<Table> presentTables() {
        Map<TableName, Table> tables = new LinkedHashMap<>();
        for (JobRows input : inputs) {
            try (MetadataReader metadata = job.engine().source(input.instance()).metadata()) {
                input.tables(metadata.catalog(job.config().rules()::mayMatchDatabase)).stream()
                        .filter(table -> !job.isLog(table.rule()))
                        .forEach(table -> tables.putIfAbsent(TableName.of(table), table));
            }
        }
        return List.copyOf(tables.values());
    }

    private @Nullable Rule ruleOf(TableName table) {
        return inputs.stream()
                .flatMap(input -> Stream.ofNullable(input.ruleOf(table)))
                .filter(rule -> !job.isLog(rule))
                .findFirst()
                .orElse(null);
    }

    private List<Inventory.Entry> describe(List<Table> tables) {
        List<@Nullable Location> locations = keys.locate(tables);
        List<Inventory.Entry> entries = new ArrayList<>();
        for (int index = 0; index < tables.size(); index++) {
            Table table = tables.get(index);
            Location location = locations.get(index);
            entries.add(Inventory.Entry.of(
                    TableName.of(table),
                    placingColumns(table),
                    heldBack(table),
                    location == null
                            ? ""
                            : digest(Stream.of(
                                    job.config().middleware().type(),
                                    job.target().options().get("url"),
                                    underItsAlias(location.area()))),
                    content(table)));
        }
        return entries;
    }

    /** An index stays the same place when it is rebuilt. */
    private String underItsAlias(String area) {
        String named = area;
        for (DeclaredIndex index : job.indexes().all()) {
            for (String concrete : index.concreteNames()) {
                named = named.replace(concrete, index.name());
            }
        }
        return named;
    }

    private List<String> heldBack(Table table) {
        List<Transforms> path = inputs.stream()
                .filter(input -> input.ruleOf(TableName.of(table)) != null)
                .limit(1)
                .flatMap(input -> input.path().stream())
                .toList();
        Table written = table;
        for (Transforms each : path) {
            if (each.filters().of(table).stream().anyMatch(filter -> filter.is("colname") || filter.isTransform())) {
                written = each.filtered(List.of(written), context).get(0);
            }
        }
        Table left = written;
        return table.columnNames().stream()
                .filter(name -> left.indexOf(name) < 0)
                .toList();
    }

    /** Writing the rows again leaves such values where an entry is updated column by column. They came from this job, which a column that it never wrote did not. */
    private void eraseHeldBack(Table table, Inventory.Entry before, Inventory.Entry now) {
        List<String> columns = now.heldBack().stream()
                .filter(name -> !before.heldBack().contains(name))
                .toList();
        if (!columns.isEmpty()
                && job.config().sync().onDrift() == SyncPolicy.OnDrift.REPAIR
                && (job.key().kind() == Kind.CONSUMER || !before.content().equals(now.content()))) {
            try (Inspector inspector = job.inspect(context)) {
                if (inspector != null) {
                    inspector.erase(table, columns);
                }
            }
        }
    }

    /** The key comes first and in its order. */
    private List<Inventory.PlacingColumn> placingColumns(Table table) {
        return Stream.concat(table.key().stream(), names.routing(table).stream().map(table::indexOf))
                .distinct()
                .map(column -> new Inventory.PlacingColumn(
                        table.columnName(column),
                        table.columns().get(column).type(),
                        table.key().contains(column)))
                .toList();
    }

    /** It is stored, so a release that computes it otherwise has every job repair all of its tables. */
    private String content(Table table) {
        JobConfig config = job.config();
        List<Object> parts = new ArrayList<>(List.of(table.zone().getId(), config.legacyValues()));
        new TreeMap<>(table.rule().items())
                .forEach((item, value) -> parts.add(IDLE_ITEMS.contains(item) ? "" : item + "=" + value));
        filters.of(table)
                .forEach(
                        filter -> parts.addAll(List.of(filter.kind(), filter.column(), filter.value(), filter.type())));
        Stream.ofNullable(config.serializer())
                .forEach(format -> parts.addAll(List.of(format.name(), sealed(format.settings()))));
        config.plugins().forEach(plugin -> parts.addAll(List.of(plugin.name(), sealed(plugin.settings()))));
        job.indexes().all().stream()
                .filter(index -> index.name().equals(table.rule().item("index")))
                .forEach(index -> parts.add(new TreeMap<>(index.fields())));
        Optional.ofNullable(job.embeds().indexOf(TableName.of(table), table.rule()))
                .ifPresent(index -> index.embeds().stream()
                        .flatMap(Embed::andBelow)
                        .forEach(embed -> {
                            parts.addAll(List.of(
                                    embed.member(), embed.written(), embed.via(), embed.foreignKey(), embed.columns()));
                            // Which filters apply to an embedded table shows only on its name, so all of them count.
                            config.filters()
                                    .forEach(filter -> parts.addAll(List.of(
                                            filter.table(),
                                            filter.kind(),
                                            filter.column(),
                                            filter.value(),
                                            filter.type())));
                        }));
        return digest(parts.stream().filter(part -> !"".equals(part)));
    }

    private static Map<String, String> sealed(Map<String, Secret> settings) {
        Map<String, String> texts = new TreeMap<>();
        settings.forEach((name, value) -> texts.put(name, value.sealed()));
        return texts;
    }

    static String digest(Stream<?> parts) {
        return Sha256.hex(parts.map(String::valueOf).collect(Collectors.joining("\0")), DIGEST_BYTES);
    }

    /** Those whose areas are empty, or that share their place with a table that some job owns. */
    private Set<TableName> ownedAmong(List<Table> tables, List<Inventory.Entry> entries) {
        Set<TableName> owned = new HashSet<>();
        if (tables.isEmpty()) {
            return owned;
        }
        try (Inspector inspector = job.inspect(null)) {
            List<Boolean> empty = inspector == null ? List.of() : inspector.areEmpty(tables);
            IntStream.range(0, empty.size())
                    .filter(empty::get)
                    .forEach(index -> owned.add(TableName.of(tables.get(index))));
        } catch (FatalException refused) {
            LOG.debug("{} cannot tell whether its target is empty.", job.key(), refused);
        }
        Stream<Inventory.Entry> ofDumps = job.engine().specs().keys(Kind.DUMP).stream()
                .flatMap(dump -> new Inventory(job.engine().job(dump).readOnlyStore()).all().stream());
        Set<String> places = Stream.concat(inventory.all().stream(), ofDumps)
                .filter(entry -> entry.ownership() == Inventory.Ownership.OWNED
                        && !entry.place().isEmpty())
                .map(Inventory.Entry::place)
                .collect(Collectors.toSet());
        entries.stream().filter(entry -> places.contains(entry.place())).forEach(entry -> owned.add(entry.name()));
        return owned;
    }

    /** The job's validator, which also notes the tables that come and go. The pipeline's thread calls it. */
    TableValidator noting(TableValidator checks) {
        TableCache<Boolean> met = new TableCache<>(this::meet);
        return new TableValidator() {
            @Override
            public void beforeTransform(Change change) {
                checks.beforeTransform(change);
                SchemaChange ddl = change.schemaChange();
                if (ddl == null) {
                    met.get(change.table());
                } else {
                    follow(change.table(), ddl);
                }
            }

            @Override
            public void afterTransform(Change change) {
                checks.afterTransform(change);
                watch.written(change);
            }

            @Override
            public void beforeSchemaUpdate(Table table) {
                checks.beforeSchemaUpdate(table);
                meet(table);
            }

            @Override
            public void beforeRetry() {
                checks.beforeRetry();
            }
        };
    }

    private void follow(Table table, SchemaChange ddl) {
        boolean gone = ddl.kind() == SchemaChange.Kind.DROP || ddl.kind() == SchemaChange.Kind.RENAME;
        Table present = gone ? ddl.renamedTo() : table;
        if (gone) {
            inventory.update(TableName.of(table), entry -> entry.dropped(true));
        }
        if (present != null && !present.columns().isEmpty() && meet(present)) {
            List<Inventory.PlacingColumn> columns = placingColumns(present);
            inventory.update(TableName.of(present), entry -> entry.redefined(columns));
        }
    }

    /** Lists a table before its first write, and returns whether it is one that is listed. */
    private boolean meet(Table table) {
        TableName name = TableName.of(table);
        if (ruleOf(name) == null || job.config().skips(table, job.engine().plugins())) {
            return false;
        }
        if (inventory.find(name) == null) {
            Inventory.Entry entry = describe(List.of(table)).get(0);
            inventory.put(entry.owned(
                    ownedAmong(List.of(table), List.of(entry)).isEmpty()
                            ? Inventory.Ownership.UNDECIDED
                            : Inventory.Ownership.OWNED));
        }
        if (!inventory.isStored(name)) {
            // Once a row is written, neither a later run nor another process can see that the area was empty.
            causes.store();
            inventory.store();
        }
        return true;
    }

    TargetWatch watch() {
        return watch;
    }
}
