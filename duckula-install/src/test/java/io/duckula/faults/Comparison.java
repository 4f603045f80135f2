package io.duckula.faults;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.SearchServer;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Response;

/**
 * Compares every column of every row with every target, by plain JDBC, HTTP and Jedis. It uses none of duckula's code: where
 * a row belongs and what it looks like there is taken from the manual.
 */
final class Comparison {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String JOIN_FIELD = "tams_relations";

    enum Target {
        DIRECT_INDEX,
        RELAYED_INDEX,
        REDIS
    }

    enum Kind {
        LOST,
        STALE,
        LEFT_OVER
    }

    /** Where a row is kept in a target. For a document, the key holds its routing too. */
    record Place(Target target, String table, String key) {}

    /** The rows are their columns that are not NULL, and null where there is no row. */
    record Difference(Kind kind, Place place, Map<String, String> source, Map<String, String> target) {}

    private final Servers servers;
    private final String name;
    private final Map<Place, Map<String, String>> expected = new HashMap<>();

    /** Reads the source, which must be at rest. */
    Comparison(Servers servers, String name) {
        this.servers = servers;
        this.name = name;
        MysqlServer mysql = servers.mysql.primary();
        for (List<String> table : mysql.query("SHOW TABLES FROM " + name)) {
            if (!table.get(0).matches("(other|former)\\d+")) {
                rowsOf(mysql, table.get(0)).forEach(row -> expect(table.get(0), row));
            }
        }
    }

    private List<Map<String, String>> rowsOf(MysqlServer mysql, String table) {
        List<List<String>> columns = mysql.query("SHOW COLUMNS FROM " + name + "." + table);
        List<Map<String, String>> rows = new ArrayList<>();
        for (List<String> values : mysql.query("SELECT * FROM " + name + "." + table)) {
            Map<String, String> row = new TreeMap<>();
            for (int i = 0; i < values.size(); i++) {
                if (values.get(i) != null) {
                    row.put(columns.get(i).get(0), values.get(i));
                }
            }
            rows.add(row);
        }
        return rows;
    }

    private void expect(String table, Map<String, String> row) {
        String id = row.get("id");
        expected.put(new Place(Target.REDIS, table, row.containsKey("shop") ? row.get("shop") + ":" + id : id), row);
        String parent = row.get("parent_id");
        Map<String, String> document = new TreeMap<>(row);
        for (Target index : List.of(Target.DIRECT_INDEX, Target.RELAYED_INDEX)) {
            if (table.equals("parent")) {
                document.put(JOIN_FIELD, "parent");
                expected.put(new Place(index, table, id + "@" + id), document);
            } else if (parent != null) {
                document.put(JOIN_FIELD, "child:parent_id of " + parent);
                expected.put(new Place(index, table, "child:" + id + "@" + parent), document);
            }
        }
    }

    /** How many entries the targets should have. */
    int size() {
        return expected.size();
    }

    /** Reads the targets as they are now. */
    List<Difference> differences() {
        Map<Place, Map<String, String>> found = new HashMap<>();
        readIndex(Target.DIRECT_INDEX, name + "_direct", found);
        readIndex(Target.RELAYED_INDEX, name + "_relayed", found);
        readRedis(found);
        List<Difference> differences = new ArrayList<>();
        expected.forEach((place, row) -> {
            Map<String, String> entry = found.remove(place);
            if (!row.equals(entry)) {
                differences.add(new Difference(entry == null ? Kind.LOST : Kind.STALE, place, row, entry));
            }
        });
        found.forEach((place, entry) -> differences.add(new Difference(Kind.LEFT_OVER, place, null, entry)));
        return differences;
    }

    private void readIndex(Target target, String alias, Map<Place, Map<String, String>> found) {
        SearchServer search = servers.search();
        search.request("POST", "/" + alias + "/_refresh", "");
        JsonNode page = parse(search.request("POST", "/" + alias + "/_search?scroll=1m", "{\"size\":5000}"));
        while (!page.at("/hits/hits").isEmpty()) {
            for (JsonNode hit : page.at("/hits/hits")) {
                Map<String, String> document = new TreeMap<>();
                hit.get("_source").properties().forEach(field -> document.put(field.getKey(), text(field.getValue())));
                String id = hit.get("_id").asText();
                String key = id + "@" + hit.path("_routing").asText(id);
                found.put(new Place(target, id.startsWith("child:") ? "child" : "parent", key), document);
            }
            page = parse(search.request(
                    "POST", "/_search/scroll", "{\"scroll\":\"1m\",\"scroll_id\":" + page.get("_scroll_id") + "}"));
        }
    }

    private static String text(JsonNode value) {
        return value.isObject()
                ? value.path("name").asText() + " of " + value.path("parent").asText()
                : value.asText();
    }

    private void readRedis(Map<Place, Map<String, String>> found) {
        try (Jedis redis = new Jedis(
                new HostAndPort(Ports.HOST, servers.server(Link.REDIS).port()),
                DefaultJedisClientConfig.builder()
                        .serverDefaultProtocol()
                        .timeoutMillis((int) Waits.PATIENCE.toMillis())
                        .build())) {
            Map<String, Response<Map<String, String>>> hashes = new HashMap<>();
            List<String> keys = List.copyOf(redis.keys(name + ":*"));
            try (Pipeline pipeline = redis.pipelined()) {
                keys.forEach(key -> hashes.put(key, pipeline.hgetAll(key)));
            }
            hashes.forEach((key, hash) -> {
                String[] parts = key.split(":", 3);
                found.put(new Place(Target.REDIS, parts[1], parts[2]), new TreeMap<>(hash.get()));
            });
        }
    }

    private static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
