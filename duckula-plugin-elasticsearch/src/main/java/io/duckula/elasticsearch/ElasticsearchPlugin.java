package io.duckula.elasticsearch;

import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.OptionException;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Index;
import io.duckula.plugin.receiver.IndexAdmin;
import io.duckula.plugin.receiver.Inspector;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.receiver.ReceiverPlugin.Payload;
import io.duckula.plugin.receiver.TargetKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Registers the receiver {@code elasticsearch}, which also serves OpenSearch. */
public final class ElasticsearchPlugin implements ReceiverPlugin {
    private final SearchJob job;

    public ElasticsearchPlugin() {
        this(new SearchJob(List.of(), ""));
    }

    private ElasticsearchPlugin(SearchJob job) {
        this.job = job;
    }

    @Override
    public String name() {
        return "elasticsearch";
    }

    @Override
    public int apiVersion() {
        return API_VERSION;
    }

    @Override
    public Payload payload() {
        return Payload.CHANGES;
    }

    @Override
    public TargetKind targetKind() {
        return TargetKind.VERSIONED;
    }

    @Override
    public Duration tombstoneLifetime(Options options) {
        return new SearchSettings(options).tombstoneLifetime();
    }

    @Override
    public ReceiverPlugin forJob(List<Index> indexes, String instance) {
        return new ElasticsearchPlugin(new SearchJob(List.copyOf(indexes), instance));
    }

    @Override
    public List<Finding> validate(Options options) {
        return new SearchSettings(options).findings();
    }

    @Override
    public List<Finding> validateRule(Rule rule) {
        return Finding.faultOf(() -> SearchRule.of(rule));
    }

    @Override
    public boolean hasIndexes() {
        return true;
    }

    @Override
    public List<Finding> validateIndex(Index index) {
        return faultOf(index.options(), () -> IndexDefinition.of(index));
    }

    @Override
    public Map<String, String> indexFields(Options options, Index index, List<Table> tables) {
        IndexDefinition definition = IndexDefinition.of(index);
        Map<String, String> fields = new LinkedHashMap<>();
        Mappings.fields(tables, definition).forEach((name, field) -> fields.put(name, field.toString()));
        if (definition.parent() != null) {
            fields.put(
                    new SearchSettings(options).joinField(),
                    Mappings.join(definition.parent(), definition.children()).toString());
        }
        return fields;
    }

    @Override
    public List<Finding> check(Options options, List<Table> tables) {
        List<Finding> findings = new ArrayList<>();
        try {
            new SearchSettings(options).tlsWarning().ifPresent(findings::add);
            try (SearchCluster cluster = connect(options)) {
                findings.addAll(new SearchPreflight(cluster, job).findings(tables));
            }
        } catch (DuckulaException e) {
            findings.add(Finding.error(e));
        }
        return findings;
    }

    @Override
    public List<@Nullable Location> locate(
            Options options, List<Table> tables, Function<Table, @Nullable Location> recordKeys) {
        try (SearchCluster cluster = connect(options)) {
            return new SearchPreflight(cluster, job).locations(tables);
        }
    }

    @Override
    public @Nullable String identify(Options options) {
        try (SearchCluster cluster = connect(options)) {
            Reply root = cluster.send("GET", "/", null);
            return root.isOk()
                    ? root.orThrow("ask for the cluster's name")
                            .path("cluster_uuid")
                            .textValue()
                    : null;
        }
    }

    @Override
    public Receiver open(Options options, PluginContext context) {
        return new SearchReceiver(connect(options), job, context);
    }

    @Override
    public Inspector inspect(Options options) {
        return new SearchInspector(connect(options), job);
    }

    @Override
    public IndexAdmin administer(Options options) {
        return new SearchAdmin(connect(options));
    }

    private static SearchCluster connect(Options options) {
        return SearchCluster.connect(new SearchSettings(options));
    }

    /** What the step refuses, at the option that is at fault. */
    static List<Finding> faultOf(Options written, Runnable step) {
        try {
            step.run();
            return List.of();
        } catch (FatalException e) {
            return List.of(e instanceof OptionException option ? option.toFinding(written) : Finding.error(e));
        }
    }
}
