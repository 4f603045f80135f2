package io.duckula.engine.preflight;

import io.duckula.common.index.JobIndexes;
import io.duckula.common.job.LocalJob;
import io.duckula.common.pipeline.PluginCalls;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.source.catalog.Catalog;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.TableSelection;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.dump.document.Embeds;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.config.JobConfig;
import io.duckula.engine.config.JobTarget;
import io.duckula.engine.transform.LookupContext;
import io.duckula.engine.transform.Transforms;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.ReceiverPlugin;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One job for the preflight: the tables that it reads, what its filters leave of them, and where its target stores them. */
final class JobView {
    private final EngineContext engine;
    private final JobSpec spec;
    private final JobConfig config;
    private final Map<String, DuckulaException> outOfReach = new HashMap<>();
    private @Nullable JobIndexes indexes;
    private @Nullable Embeds embeds;

    JobView(JobSpec spec, JobConfig config, EngineContext engine) {
        this.engine = engine;
        this.spec = spec;
        this.config = config;
    }

    SpecKey key() {
        return spec.key();
    }

    JobSpec spec() {
        return spec;
    }

    JobConfig config() {
        return config;
    }

    Plugins plugins() {
        return engine.plugins();
    }

    boolean is(Kind kind) {
        return spec.kind() == kind;
    }

    @Nullable
    Rule ruleOf(TableName name) {
        return config.rules().match(name);
    }

    JobIndexes indexes() {
        if (indexes == null) {
            indexes = new JobIndexes(
                    engine.specs(), config.rules(), config.middleware().id());
        }
        return indexes;
    }

    Embeds embeds() {
        if (embeds == null) {
            embeds = new Embeds(indexes().specs());
        }
        return embeds;
    }

    /** Whether the job reads a table, by a rule or for its documents. */
    boolean reads(TableName name) {
        return ruleOf(name) != null || embeds().includes(name);
    }

    /** The tables of a catalog that the job reads only for its documents. */
    List<Table> embeddedIn(Catalog catalog, ZoneId zone) {
        return catalog.tables().entrySet().stream()
                .filter(table -> ruleOf(table.getKey()) == null && embeds().includes(table.getKey()))
                .map(table -> table.getValue().toTable(table.getKey(), Rule.of(Map.of()), zone))
                .toList();
    }

    /** No row that the preflight masks is sent, and it must store nothing, so it does without the real key of the mask hash. */
    Transforms transforms() {
        return new Transforms(config, indexes().specs(), engine.plugins(), () -> "stand-in");
    }

    boolean hasFilters() {
        return Transforms.allFilters(config).findAny().isPresent();
    }

    /** Begins a round of checks, which the caller closes. An offline job reads files, and so waits for no instance. */
    SourceConnections instances() {
        return new SourceConnections(is(Kind.OFFLINE) ? "" : config.instanceId(), outOfReach, engine);
    }

    /** A context for the job's plugins, whose counters and warnings reach nobody. The caller closes it. */
    LookupContext context() {
        InstanceSpec instance = config.instance();
        return new LookupContext(
                new LocalJob("check").context(),
                instance == null
                        ? null
                        : engine.source(instance).unversioned().queries().orElse(null));
    }

    /** The tables of a catalog that the job reads, as its source hands them out. */
    List<Table> tablesIn(Catalog catalog, ZoneId zone) {
        List<Table> tables = new ArrayList<>();
        catalog.tables().forEach((name, schema) -> {
            Rule rule = ruleOf(name);
            Table table = rule == null ? null : schema.toTable(name, rule, zone);
            if (table != null && !config.skips(table, plugins())) {
                tables.add(is(Kind.DUMP) ? narrow(table) : table);
            }
        });
        return tables;
    }

    private static Table narrow(Table table) {
        Set<String> needed =
                TableSelection.of(TableName.of(table), table.rule()).request().columns();
        List<Integer> kept = IntStream.range(0, table.columns().size())
                .filter(column -> needed.isEmpty()
                        || table.key().contains(column)
                        || needed.contains(table.columnName(column).toLowerCase(Locale.ROOT)))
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
        try (LookupContext context = context()) {
            return transforms().filtered(tables, context);
        }
    }

    List<Finding> checkTarget(List<Table> tables) {
        ReceiverPlugin receiver = new JobTarget(config, indexes(), plugins()).writer(spec, engine);
        try (LookupContext context = context()) {
            return PluginCalls.call(
                    receiver, () -> receiver.check(config.middleware().options(), tables, context));
        }
    }

    boolean targetFollowsSchema() {
        return plugins().receiver(config.middleware().type()).followsSchema();
    }

    /** Those of the tables whose rows replace others in the target, each with its location. */
    List<LocatedTable> locate(List<Table> tables) {
        List<@Nullable Location> locations = new JobTarget(config, indexes(), plugins()).locate(tables);
        List<LocatedTable> located = new ArrayList<>();
        for (int index = 0; index < tables.size(); index++) {
            Location location = locations.get(index);
            if (location != null) {
                located.add(new LocatedTable(tables.get(index), location));
            }
        }
        return located;
    }
}
