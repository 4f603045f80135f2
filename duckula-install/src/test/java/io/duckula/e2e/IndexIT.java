package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.SandboxException;
import io.duckula.sandbox.SearchServer;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Declared indexes, from {@code apply} to documents. */
class IndexIT {
    private static final Pattern VALUE_CASES = Pattern.compile("(0.|1[0-4]|36)-.*");

    @TempDir
    Path folder;

    private MysqlServer mysql;
    private SearchServer search;
    private Duckula duckula;
    private String name;

    @BeforeEach
    void connect() {
        mysql = SharedServers.mysql();
        search = SharedServers.search();
        name = SharedServers.uniqueName("index");
        duckula = new Duckula(folder)
                .env("zk", SharedServers.zookeeper().address())
                .env("rootpath", "/" + name);
    }

    @AfterEach
    void stop() {
        if (duckula != null) {
            duckula.close();
        }
    }

    @Test
    @Tag("long")
    void shardsOnTwoInstancesReachOneIndexWhileAColumnIsAddedShardByShard() throws IOException {
        try (MysqlServer other = MysqlServer.builder().serverId(2).start()) {
            List<MysqlServer> servers = List.of(mysql, other);
            List<String> tables = IntStream.range(0, 32)
                    .mapToObj(shard -> name + "_" + shard / 16 + ".order_" + shard % 16)
                    .toList();
            for (MysqlServer server : servers) {
                server.execute("CREATE DATABASE " + name + "_0", "CREATE DATABASE " + name + "_1");
                server.execute(tables.stream()
                        .map(table -> "CREATE TABLE " + table + " (id INT PRIMARY KEY, total DECIMAL(8,2))")
                        .toArray(String[]::new));
            }
            String rules = name + "_`order_`{'index':'" + name + "'}";
            apply(
                            instance("west", other),
                            "{kind: index, id: %s, middleware: s, instance: [i, west], table: %1$s_.order_, shards: 2, documentId: '{instance}:{db}:{shard}:{key}'}"
                                    .formatted(name),
                            job("task", "a", "i", rules, ""),
                            job("task", "b", "west", rules, ""))
                    .assertSuccess();
            List.of(duckula.start("run", "task", "a"), duckula.start("run", "task", "b"))
                    .forEach(task -> task.awaitStderr("Reading MySQL"));

            Map<String, String> expected = new TreeMap<>();
            for (String table : tables) {
                for (MysqlServer server : servers) {
                    server.execute(
                            "INSERT INTO " + table + " VALUES (1, 1.5), (2, 2.5), (3, 3.5)",
                            "ALTER TABLE " + table + " ADD note VARCHAR(40) AFTER id",
                            "UPDATE " + table + " SET id = 4, note = '" + table + "' WHERE id = 2",
                            "DELETE FROM " + table + " WHERE id = 3");
                    String prefix = (server == mysql ? "i:" : "west:") + table.replace(".order_", ":");
                    expected.put(prefix + ":1", "{\"id\":1,\"total\":1.5}");
                    expected.put(prefix + ":4", "{\"id\":4,\"note\":\"" + table + "\",\"total\":2.5}");
                }
            }

            awaitDocuments(name, expected);
            assertThat(expected).hasSize(128);
        }
    }

    @Test
    void aJoinFollowsItsChildrenAndARefusedRowStopsTheTask() throws IOException {
        assumeTrue(search.build().hasJoins(), "This build has no join module.");
        sql(
                "CREATE TABLE users (id INT PRIMARY KEY, ip VARCHAR(20))",
                "CREATE TABLE homes (id INT PRIMARY KEY, user_id INT)");
        String index =
                "{kind: index, id: %1$s, middleware: s, instance: i, table: %1$s.users, shards: 3, children: [{table: %1$s.homes, foreignKey: user_id}], fields: {ip: {type: ip}}}"
                        .formatted(name);
        apply(index, job("task", "t", "i", name + "`users|homes`{'index':'" + name + "'}", ""))
                .assertSuccess();
        Duckula.Running task = duckula.start("run", "task", "t").awaitStderr("Reading MySQL");

        sql(
                "INSERT INTO users (id) VALUES (1), (2)",
                "INSERT INTO homes VALUES (1, 1), (2, 1), (3, NULL), (4, 2)",
                "UPDATE homes SET user_id = ELT(id, 2, NULL, 1, 2)",
                "DELETE FROM homes WHERE id = 4",
                "ALTER TABLE users ADD age INT");

        String child =
                "{\"tams_relations\":{\"name\":\"homes:user_id\",\"parent\":\"%2$s\"},\"id\":%1$s,\"user_id\":%2$s}";
        awaitDocuments(
                name,
                Map.of(
                        "1",
                        "{\"tams_relations\":\"users\",\"id\":1}",
                        "2",
                        "{\"tams_relations\":\"users\",\"id\":2}",
                        "homes:1@2",
                        child.formatted(1, 2),
                        "homes:2@homes:2",
                        "{\"tams_relations\":{\"name\":\"homes:user_id\",\"parent\":\"homes:2\"},\"id\":2}",
                        "homes:3@1",
                        child.formatted(3, 1)));
        await().atMost(TaskRig.PATIENCE)
                .until(() -> search.request("GET", "/" + name + "/_mapping", "").contains("\"age\""));
        assertThat(duckula.run("check", "index", name).assertSuccess().stdout()).contains(name + "-000001");

        sql("INSERT INTO users (id, ip) VALUES (77, 'none')");
        task.awaitExit().assertFailure(1, name + ".users", "77", "the field ip");
    }

    @Test
    void applyCreatesEveryIndexOrNoneAndSaysWhenAReindexIsNeeded() throws IOException {
        sql("CREATE TABLE users (id INT PRIMARY KEY, city VARCHAR(20))");
        String index = "{kind: index, id: %s, middleware: s, instance: i, table: " + name + ".%s, fields: {city: %s}}";
        String good = index.formatted(name, "users", "keyword");

        apply(good, index.formatted(name + "b", "users", "txet"), index.formatted(name + "c", "nobody", "text"))
                .assertFailure(2, "txet", "no table for 'nobody'");
        duckula.run("apply", "--dry-run", "-f", file(good)).assertSuccess();
        assertThat(search.request("GET", "/" + name + "*", "")).isEqualTo("{}");

        apply(good).assertSuccess();
        Duckula.Result changed =
                apply(index.formatted(name, "users", "{type: text}")).assertSuccess();

        assertThat(changed.stdout() + changed.stderr())
                .contains("city is keyword, not text", "duckula reindex " + name);
        assertThat(duckula.run("get", "indexes").assertSuccess().stdout()).contains("type: text");
    }

    @Test
    void aDumpAndTheBinlogGiveTheSameDocuments() throws IOException {
        String start = Tails.rotate(mysql);
        Map<String, String> indexes = new LinkedHashMap<>();
        try (Stream<Path> scripts = Files.list(Path.of("src/test/resources/cases"))) {
            for (Path script : scripts.filter(each ->
                            VALUE_CASES.matcher(each.getFileName().toString()).matches())
                    .toList()) {
                if (mysql.build().isMysql8OrLater() || !Files.readString(script).contains("-- needs: mysql8")) {
                    String database = Tails.newDatabase(mysql);
                    mysql.runScript(database, Files.readAllBytes(script));
                    mysql.query("SHOW TABLES FROM " + database)
                            .forEach(row -> indexes.put(database + "`" + row.get(0), name + "_" + indexes.size()));
                }
            }
        }
        Function<String, String> rules = suffix -> indexes.entrySet().stream()
                .map(each -> each.getKey() + "`{'index':'" + each.getValue() + suffix
                        + "','partitions':'1','copynum':'0'"
                        + (each.getKey().matches(".*`(members|totals)") ? ",'allowLoss':'born,seen,seen6,day'}" : "}"))
                .collect(Collectors.joining(" & "));
        apply(
                        job("task", "t", "i", rules.apply("_live"), ", from: '" + start + "'"),
                        job("dump", "d", "i", rules.apply("_dump"), ""))
                .assertSuccess();

        Duckula.Running task = duckula.start("run", "task", "t");
        duckula.run("run", "dump", "d").assertSuccess();

        indexes.forEach((table, index) -> {
            Map<String, String> dumped = documents(index + "_dump");
            assertThat(dumped).as(table).hasSize((int)
                    mysql.queryLong("SELECT COUNT(*) FROM " + table.replace('`', '.')));
            assertThat(task.isAlive()).as(task.stderr()).isTrue();
            awaitDocuments(index + "_live", dumped);
        });
    }

    private void sql(String... statements) {
        mysql.execute(
                Stream.concat(Stream.of("CREATE DATABASE IF NOT EXISTS " + name, "USE " + name), Stream.of(statements))
                        .toArray(String[]::new));
    }

    private static String instance(String id, MysqlServer server) {
        return "{kind: instance, id: " + id + ", hosts: ['" + server.address()
                + "'], user: root, timeZone: Europe/Berlin}";
    }

    private static String job(String kind, String id, String instance, String rules, String more) {
        return "{kind: " + kind + ", id: " + id + ", instance: " + instance + ", middleware: s, rules: \"" + rules
                + "\"" + more + "}";
    }

    private String file(String... specs) throws IOException {
        String shared = instance("i", mysql) + "\n---\n{kind: middleware, id: s, type: elasticsearch, url: '"
                + search.url() + "'}\n---\n";
        return Files.writeString(folder.resolve("specs.yaml"), shared + String.join("\n---\n", specs))
                .toString();
    }

    private Duckula.Result apply(String... specs) throws IOException {
        return duckula.run("apply", "-f", file(specs));
    }

    /** The sources by id and, for a child, {@code @ROUTING}; none if the index does not exist yet. */
    private Map<String, String> documents(String index) {
        search.request("POST", "/" + index + "/_refresh?ignore_unavailable=true", "");
        Map<String, String> documents = new TreeMap<>();
        String answer = search.request("GET", "/" + index + "/_search?size=1000&ignore_unavailable=true", "");
        for (JsonNode hit : FoldedTables.parse(answer).at("/hits/hits")) {
            documents.put(
                    hit.path("_id").asText()
                            + (hit.has("_routing") ? "@" + hit.path("_routing").asText() : ""),
                    hit.path("_source").toString());
        }
        return documents;
    }

    private void awaitDocuments(String index, Map<String, String> expected) {
        await().atMost(TaskRig.PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(500))
                .ignoreException(SandboxException.class)
                .untilAsserted(() -> assertThat(documents(index)).as(index).isEqualTo(expected));
    }
}
