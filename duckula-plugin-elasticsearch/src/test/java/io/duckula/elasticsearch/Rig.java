package io.duckula.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Index;
import io.duckula.plugin.receiver.IndexAdmin;
import io.duckula.plugin.receiver.Inspector;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.sandbox.SearchServer;
import io.duckula.sandbox.testing.SharedServers;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** Plays the host for one index on a real server. */
final class Rig implements PluginContext, AutoCloseable {
    static final Origin ORIGIN = Origin.of(0, "", "");

    final SearchServer server;
    final String name = SharedServers.uniqueName("index");
    final Map<String, String> options = new HashMap<>();
    final Map<String, String> items = new HashMap<>(Map.of("index", name));
    final Map<String, String> warnings = new ConcurrentHashMap<>();
    final Map<String, Long> counts = new ConcurrentHashMap<>();
    final Declaration declaration = new Declaration();
    volatile long sourceVersion = Long.MAX_VALUE;
    private final List<Runnable> closers = new ArrayList<>();
    private Receiver receiver;

    record Part(String name, String foreignKey) implements Index.Part {
        @Override
        public boolean matches(String database, String table) {
            return table.matches(name + "(_\\d+)?");
        }
    }

    final class Declaration implements Index {
        final List<String> concreteNames = new ArrayList<>();
        final List<Index.Part> parts = new ArrayList<>(List.of(new Rig.Part("users", null)));
        final Map<String, String> members = new HashMap<>();
        final Map<String, Object> settings = new HashMap<>();
        final Map<String, Object> fields = new HashMap<>();

        @Override
        public String name() {
            return name;
        }

        @Override
        public List<String> concreteNames() {
            return concreteNames;
        }

        @Override
        public List<Index.Part> parts() {
            return parts;
        }

        @Override
        public Options options() {
            return Options.of(members);
        }

        @Override
        public Map<String, Object> settings() {
            return settings;
        }

        @Override
        public Map<String, Object> fields() {
            return fields;
        }
    }

    Rig(SearchServer server) {
        this.server = server;
        options.put("url", server.url());
    }

    /** Columns are written {@code NAME TYPE [unsigned]}, and the first is the key. */
    Table table(String tableName, String... columns) {
        return Table.builder("shop", tableName)
                .columns(Stream.of(columns)
                        .map(column -> column.split(" "))
                        .map(words -> Column.builder(words[0], ColumnType.valueOf(words[1]))
                                .unsigned(words.length > 2)
                                .build())
                        .toList())
                .key(List.of(0))
                .zone(ZoneOffset.ofHours(8))
                .rule(Rule.of(items))
                .build();
    }

    static Change insert(long version, Table table, String... values) {
        return Change.of(Operation.INSERT, null, Row.of(table, values), ORIGIN, version);
    }

    static Change delete(long version, Table table, String... values) {
        return Change.of(Operation.DELETE, Row.of(table, values), null, ORIGIN, version);
    }

    /** Bound to the declaration once its index is created. */
    ReceiverPlugin plugin() {
        return new ElasticsearchPlugin()
                .forJob(declaration.concreteNames.isEmpty() ? List.of() : List.of(declaration), "east");
    }

    IndexAdmin admin() {
        IndexAdmin admin = plugin().administer(Options.of(options));
        closers.add(admin::close);
        return admin;
    }

    Inspector inspector() {
        Inspector inspector = plugin().inspect(Options.of(options));
        closers.add(inspector::close);
        return inspector;
    }

    void create(Table... tables) {
        String concrete = admin().create(declaration, List.of(tables));
        declaration.concreteNames.clear();
        declaration.concreteNames.add(concrete);
        restart();
    }

    void restart() {
        receiver = null;
    }

    Receiver receiver() {
        if (receiver == null) {
            receiver = plugin().open(Options.of(options), this);
            closers.add(receiver::close);
        }
        return receiver;
    }

    Reports start(Change... changes) {
        Reports batch = new Reports(List.of(changes));
        receiver().send(batch);
        return batch;
    }

    List<Object> send(Change... changes) {
        return start(changes).join();
    }

    void write(Change... changes) {
        assertThat(send(changes)).containsOnly(Reports.DURABLE);
    }

    JsonNode request(String method, String path, String json) {
        ByteSink answer = new ByteSink();
        answer.writeUtf8(server.request(method, path, json.replace('\'', '"')));
        return SearchJson.read(answer);
    }

    JsonNode mapping() {
        return request("GET", "/" + name + "/_mapping", "").findPath("properties");
    }

    /** The sources of the hits, by id and, for a child, {@code @ROUTING}. */
    Map<String, JsonNode> search(String index, String query) {
        request("POST", "/" + index + "/_refresh", "");
        Map<String, JsonNode> hits = new TreeMap<>();
        for (JsonNode hit : request("POST", "/" + index + "/_search?size=5000", "{'query':" + query + "}")
                .at("/hits/hits")) {
            hits.put(
                    hit.path("_id").asText()
                            + (hit.has("_routing") ? "@" + hit.path("_routing").asText() : ""),
                    hit.path("_source"));
        }
        return hits;
    }

    Map<String, JsonNode> documents() {
        return search(name, "{'match_all':{}}");
    }

    @Override
    public String jobName() {
        return "task/test";
    }

    @Override
    public LongConsumer counter(String counter) {
        return count -> counts.merge(counter, count, Long::sum);
    }

    @Override
    public void warn(String key, String message, String cure) {
        warnings.put(key, message);
    }

    @Override
    public long sourceVersion() {
        return sourceVersion;
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }
}
